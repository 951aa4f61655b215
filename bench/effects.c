/* The reference effect chain at 1080p on Vulkan, merged against unmerged, as Markdown tables. It
 * takes no arguments and needs no files. */
#include "effects/reference.h"
#include "headless/headless.h"
#include "meters.h"

#include <lookback/vulkan_effects.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, MOST_ROUNDS = 4, RUNS = 16, MOST_BATCHES = 4096 };
/* Of alternating batches, with no pause in which the GPU's clock could fall. */
static const int64_t case_ns = 1200 * LOOKBACK_MILLISECOND;

static const struct scene {
    const char *name;
    uint32_t rounds, samples;
    bool in_place;
} scenes[] = {
    {"twice over", 2, 1}, {"twice over, in place", 2, 1, true}, {"twice over, 4 samples", 2, 4},
    {"once", 1, 1},       {"four times over", MOST_ROUNDS, 1},
};
enum { SCENES = sizeof scenes / sizeof *scenes };

struct side {
    lookback_vulkan_effects *effects;
    lookback_vulkan_effect_binding *binding;
    lookback_effect_plan plan;
    int64_t median_ns, ns[MOST_BATCHES];
};

static headless gpu;
static VkQueryPool stamps;
static uint64_t stamp_mask;

static void need(bool succeeded, const char *why_not)
{
    if (!succeeded) {
        fprintf(stderr, "bench-effects: %s\n", why_not);
        exit(1);
    }
}

static void need_ok(lookback_result result)
{
    need(result == LOOKBACK_OK, lookback_error_message());
}

static VkCommandBuffer begin(void)
{
    VkCommandBuffer commands = headless_begin(&gpu);
    need(commands, gpu.error);
    return commands;
}

static void open_gpu(void)
{
    need(headless_create(&gpu, NULL), gpu.error);
    VkQueueFamilyProperties families[32];
    uint32_t count = sizeof families / sizeof *families;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical_device, &count, families);
    const uint32_t bits = families[gpu.queue_family].timestampValidBits;
    need(bits, "the device has no time stamps");
    stamp_mask = UINT64_MAX >> (64 - bits);
    const VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    need(headless_check(&gpu, vkCreateQueryPool(gpu.device, &info, NULL, &stamps), "make queries"),
         gpu.error);
}

static headless_image create_image(uint32_t samples)
{
    const headless_image_options options = {
        WIDTH, HEIGHT, VK_FORMAT_R8G8B8A8_UNORM,
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
            VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        samples};
    headless_image image;
    need(headless_image_create(&gpu, &options, &image), gpu.error);
    headless_transition(begin(), &image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    need(headless_finish(&gpu), gpu.error);
    return image;
}

/* Noise, which a GPU cannot compress. */
static headless_image create_noise(void)
{
    headless_image image = create_image(1);
    headless_buffer texels;
    need(
        headless_buffer_create(&gpu, 4 * WIDTH * HEIGHT, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &texels),
        gpu.error);
    uint32_t state = 1;
    for (size_t i = 0; i < texels.size; i++) {
        state = state * 1664525 + 1013904223;
        ((uint8_t *)texels.data)[i] = (uint8_t)(state >> 24);
    }
    headless_copy_to_image(begin(), &texels, &image, image.layout);
    need(headless_finish(&gpu), gpu.error);
    headless_buffer_destroy(&gpu, &texels);
    return image;
}

static void open_side(struct side *side, const lookback_effect_chain *chain,
                      const headless_image *source, const headless_image *target)
{
    const lookback_vulkan_options options = {sizeof options,        gpu.queue_family,
                                             vkGetInstanceProcAddr, gpu.instance,
                                             gpu.physical_device,   gpu.device};
    const lookback_vulkan_effect_image images[] = {{source->image, source->view, source->layout},
                                                   {target->image, target->view, target->layout}};
    need_ok(lookback_vulkan_effects_create(&options, NULL, chain, &side->effects));
    need_ok(lookback_vulkan_effects_bind(side->effects, images, chain->lent_count, &side->binding));
    side->plan.struct_size = sizeof side->plan;
    need_ok(lookback_vulkan_effects_get_plan(side->effects, &side->plan));
}

static void close_side(const struct side *side)
{
    lookback_vulkan_effects_unbind(side->binding);
    lookback_vulkan_effects_destroy(side->effects);
}

/* The GPU's time for one run. `refill` first gives back the noise that runs in place have tinted.
 */
static int64_t time_batch(const struct side *side, const struct side *refill)
{
    const int runs = gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : RUNS;
    VkCommandBuffer commands = begin();
    need_ok(lookback_vulkan_effects_record(refill->binding, NULL, commands));
    vkCmdResetQueryPool(commands, stamps, 0, 2);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 0);
    for (int i = 0; i < runs; i++)
        need_ok(lookback_vulkan_effects_record(side->binding, NULL, commands));
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 1);
    need(headless_finish(&gpu), gpu.error);
    uint64_t ticks[2];
    const VkResult result =
        vkGetQueryPoolResults(gpu.device, stamps, 0, 2, sizeof ticks, ticks, sizeof *ticks,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    need(headless_check(&gpu, result, "read time stamps"), gpu.error);
    return (int64_t)((double)((ticks[1] - ticks[0]) & stamp_mask) *
                     gpu.properties.limits.timestampPeriod / runs);
}

static void measure(const struct scene *scene, const headless_image *noise, struct side sides[2])
{
    static struct side refill;
    headless_image source = create_image(scene->samples), target = create_image(scene->samples);
    lookback_effect_pass passes[MOST_ROUNDS * REFERENCE_PASSES] = {
        {sizeof *passes, LOOKBACK_EFFECT_COLOR_MATRIX, .inputs = {{0, 1}}, .output = 2}};
    const lookback_effect_image single = {sizeof single, 1, .samples = 1};
    lookback_effect_chain chain = {
        sizeof chain,    .width = WIDTH,  .height = HEIGHT, .samples = scene->samples,
        .lent_count = 2, .pass_count = 1, .passes = passes, .images = &single,
        .image_count = 1};
    open_side(&refill, &chain, noise, &source);

    chain.image_count = 0;
    chain.lent_count = scene->in_place ? 1 : 2;
    chain.pass_count = scene->rounds * REFERENCE_PASSES;
    reference_passes(passes, scene->rounds, chain.lent_count);
    for (int i = 0; i < 2; i++) {
        chain.flags = i ? LOOKBACK_EFFECT_CHAIN_UNMERGED : 0;
        open_side(&sides[i], &chain, &source, &target);
        time_batch(&sides[i], &refill);
    }
    const int64_t end = lookback_now() + case_ns;
    size_t batches = 0;
    do {
        for (int i = 0; i < 2; i++)
            sides[i].ns[batches] = time_batch(&sides[i], &refill);
    } while (++batches < MOST_BATCHES && lookback_now() < end);
    for (int i = 0; i < 2; i++) {
        sides[i].median_ns = percentile(sides[i].ns, batches, 50);
        close_side(&sides[i]);
    }
    close_side(&refill);
    headless_image_destroy(&gpu, &source);
    headless_image_destroy(&gpu, &target);
}

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

static void report(struct side sides[SCENES][2])
{
    printf("\n%s; effect chains at %dx%d in RGBA8\n\nMeasured:\n\n", gpu.properties.deviceName,
           WIDTH, HEIGHT);
    puts("| Reference chain | Native passes, merged | unmerged | GPU µs, merged | unmerged | "
         "Intermediates' MiB, merged | of which lazy | unmerged "
         "|\n|---|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < SCENES; i++) {
        const struct side *merged = &sides[i][0], *unmerged = &sides[i][1];
        printf("| %s | %u | %u | %.1f | %.1f | %.1f | %.1f | %.1f |\n", scenes[i].name,
               merged->plan.native_passes, unmerged->plan.native_passes,
               (double)merged->median_ns / 1e3, (double)unmerged->median_ns / 1e3,
               mebibytes(merged->plan.memory_bytes), mebibytes(merged->plan.lazy_bytes),
               mebibytes(unmerged->plan.memory_bytes));
    }
    puts("\nComputed for a tile-based GPU, not measured; the aim is 10×:\n\n"
         "| Reference chain | MiB loaded and stored, merged | unmerged | Saving | "
         "Saving over passes that also load their targets |\n|---|--:|--:|--:|--:|");
    for (size_t i = 0; i < SCENES; i++) {
        const lookback_effect_plan *plan = &sides[i][0].plan, *other = &sides[i][1].plan;
        const double merged = mebibytes(plan->bytes_loaded + plan->bytes_stored);
        const double unmerged = mebibytes(other->bytes_loaded + other->bytes_stored);
        printf("| %s | %.1f | %.1f | %.1f× | %.1f× |\n", scenes[i].name, merged, unmerged,
               unmerged / merged, (unmerged + mebibytes(other->bytes_stored)) / merged);
    }
}

int main(int count, char **words)
{
    (void)words;
    need(count == 1, "it takes no arguments");
    static struct side sides[SCENES][2];
    open_gpu();
    headless_image noise = create_noise();
    for (size_t i = 0; i < SCENES; i++)
        measure(&scenes[i], &noise, sides[i]);
    report(sides);
    headless_image_destroy(&gpu, &noise);
    vkDestroyQueryPool(gpu.device, stamps, NULL);
    headless_destroy(&gpu);
    return 0;
}
