/* bench-overlay: what clip overlays add to a Vulkan capture at 1080p. Each scene has a recorder,
 * and they take turns frame by frame, so that all meet the same GPU clock. */
#include "cli/arguments.h"
#include "meters.h"
#include "overlay_scenes.h"
#include "recorder.h"

#include <lookback/vulkan.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, WARM_UP_FRAMES = 20, MOST_FRAMES = 1024 };

static struct contender {
    lookback_overlay *overlay;
    lookback_recorder *recorder;
    lookback_vulkan *source;
    _Atomic uint64_t memory, images; /* that it has asked Vulkan for */
    int64_t gpu_ns[MOST_FRAMES], capture_ns[MOST_FRAMES], set_ns[MOST_FRAMES];
} contenders[SCENE_COUNT];

/* ---- Counting what Lookback allocates ---- */

static struct contender *_Atomic running;

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    running->memory += info->allocationSize;
    return vkAllocateMemory(device, info, allocator, memory);
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkImage *image)
{
    running->images++;
    return vkCreateImage(device, info, allocator, image);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name)
{
    if (strcmp(name, "vkAllocateMemory") == 0)
        return (PFN_vkVoidFunction)allocate_memory;
    return strcmp(name, "vkCreateImage") == 0 ? (PFN_vkVoidFunction)create_image
                                              : vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction instance_function(VkInstance instance, const char *name)
{
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)device_function
                                                    : vkGetInstanceProcAddr(instance, name);
}

/* ---- Measuring ---- */

static headless_image create_picture(headless *gpu, struct pixel_size size, VkFormat format)
{
    const headless_image_options options = {
        size.width, size.height, format,
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_SAMPLE_COUNT_1_BIT};
    headless_image picture;
    headless_buffer pixels;
    REQUIRE_GPU(gpu, headless_image_create(gpu, &options, &picture));
    REQUIRE_GPU(gpu, headless_buffer_create(gpu, (VkDeviceSize)size.width * size.height * 4,
                                            VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &pixels));
    for (size_t i = 0; i < pixels.size; i++)
        ((uint8_t *)pixels.data)[i] =
            (uint8_t)(i / 4 % size.width / (i % 4 + 4) + i / 4 / size.width / 8);
    VkCommandBuffer commands = headless_begin(gpu);
    REQUIRE_GPU(gpu, commands);
    headless_copy_to_image(commands, &pixels, &picture, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    REQUIRE_GPU(gpu, headless_finish(gpu));
    headless_buffer_destroy(gpu, &pixels);
    return picture;
}

static void start(enum overlay_scene scene, const headless *gpu, lookback_options options)
{
    struct contender *contender = &contenders[scene];
    running = contender;
    options.overlay = contender->overlay = scene_create(scene);
    const lookback_vulkan_options device = {sizeof device,        gpu->queue_family,
                                            instance_function,    gpu->instance,
                                            gpu->physical_device, .device = gpu->device};
    REQUIRE_LOOKBACK(lookback_create(&options, &contender->recorder));
    REQUIRE_LOOKBACK(lookback_vulkan_create(contender->recorder, &device, &contender->source));
}

static lookback_stats stats_of(const struct contender *contender)
{
    lookback_stats stats = {.struct_size = sizeof stats};
    REQUIRE_LOOKBACK(lookback_get_stats(contender->recorder, &stats));
    return stats;
}

static void capture(enum overlay_scene scene, const headless *gpu, const headless_image *picture,
                    int number)
{
    struct contender *contender = &contenders[scene];
    running = contender;
    const lookback_vulkan_frame frame = {
        sizeof frame,
        .time_ns = number * LOOKBACK_SECOND / stats_of(contender).fps,
        .image = picture->image,
        .view = picture->view,
        .format = picture->format,
        .width = picture->width,
        .height = picture->height,
        .layout = picture->layout,
        .image_id = 1,
    };
    const lookback_vulkan_queue queue = {sizeof queue, .queue = gpu->queue};
    const int64_t gpu_before_ns = stats_of(contender).gpu_ns, start_ns = lookback_now();
    scene_advance(contender->overlay, scene, number);
    const int64_t set_ns = lookback_now();
    REQUIRE(lookback_vulkan_submit(contender->source, &frame, &queue) == LOOKBACK_OK,
            "a frame was not captured. %s", lookback_error_message());
    contender->capture_ns[number] = lookback_now() - set_ns;
    contender->set_ns[number] = set_ns - start_ns;
    REQUIRE_LOOKBACK(lookback_flush(contender->recorder, LOOKBACK_FOREVER));
    contender->gpu_ns[number] = stats_of(contender).gpu_ns - gpu_before_ns;
}

static double median_us(int64_t *times_ns, int frames)
{
    return (double)percentile(times_ns + WARM_UP_FRAMES, (size_t)(frames - WARM_UP_FRAMES), 50) /
           1e3;
}

static void report(int frames)
{
    printf("\n| Overlay | GPU, µs | Added | Capture call, µs | Changing it, µs | Added GPU memory, "
           "KiB | Images made |\n"
           "|---|--:|--:|--:|--:|--:|--:|\n");
    const double plain_us = median_us(contenders[SCENE_NONE].gpu_ns, frames);
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        struct contender *each = &contenders[i];
        const double gpu_us = median_us(each->gpu_ns, frames);
        printf("| %s | %.1f | %.1f | %.1f | %.1f | %.0f | %d |\n", scene_names[i], gpu_us,
               gpu_us - plain_us, median_us(each->capture_ns, frames),
               median_us(each->set_ns, frames),
               ((double)each->memory - (double)contenders[SCENE_NONE].memory) / 1024,
               (int)each->images);
    }
}

int main(int argc, char **argv)
{
    lookback_options video = {sizeof video,
                              LOOKBACK_OFFLINE | LOOKBACK_NO_AUDIO,
                              WIDTH,
                              HEIGHT,
                              .fps = 60,
                              .ring_ns = 3 * LOOKBACK_SECOND,
                              .log = report_log};
    struct pixel_size size = {WIDTH, HEIGHT};
    bool srgb = false;
    const char *output = NULL;
    const struct cli_option options[] = {
        {"input-size", "WxH", parse_source_size, &size, "of the game's frame; default 1920x1080"},
        {"srgb", NULL, parse_flag, &srgb, "give that frame an sRGB format"},
        {"seconds", "N", parse_ring_length, &video.ring_ns, "to measure; default 3"},
        {"output", "FILE", parse_text, &output, "saves the still overlay's clip"},
        {0},
    };
    const struct cli_syntax syntax = {
        .synopsis = "[OPTIONS]",
        .description = "Prints the medians of what clip overlays cost on Vulkan, at 1920x1080.",
        .options = options,
        .video = &video,
    };
    parse_arguments(&syntax, argc, argv);

    static headless gpu;
    REQUIRE_GPU(&gpu, headless_create(&gpu, NULL));
    const headless_image picture =
        create_picture(&gpu, size, srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM);
    for (enum overlay_scene scene = 0; scene < SCENE_COUNT; scene++)
        start(scene, &gpu, video);
    const int64_t end_ns = lookback_now() + video.ring_ns;
    int frames = 0;
    for (; frames < MOST_FRAMES && (frames < 2 * WARM_UP_FRAMES || lookback_now() < end_ns);
         frames++)
        for (enum overlay_scene scene = 0; scene < SCENE_COUNT; scene++)
            capture(scene, &gpu, &picture, frames);

    printf("\n%s, %s, %d frames of %ux%u%s\n", gpu.properties.deviceName,
           stats_of(contenders).encoder, frames - WARM_UP_FRAMES, size.width, size.height,
           srgb ? " in sRGB" : "");
    report(frames);
    if (output)
        save_clip(contenders[SCENE_STILL].recorder, output);
    for (size_t i = 0; i < SCENE_COUNT; i++)
        lookback_destroy(contenders[i].recorder);
    return EXIT_SUCCESS;
}
