#include "unity/vulkan/images.h"
#include "unity/console.h"

#include <pthread.h>
#include <string.h>

/* More than the library's limits on unfinished frames and draws allow. */
enum { MOST_RETIRED = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    VkImageView view;
    uint64_t serial;
} retired[MOST_RETIRED]; /* a queue, in the order of their serials */
static size_t oldest, retired_count;

bool images_observe(unity_vulkan_access_fn access, void *native, struct unity_vulkan_image *image)
{
    *image = (struct unity_vulkan_image){0};
    return access(native, NULL, VK_IMAGE_LAYOUT_UNDEFINED, 0, 0, UNITY_VULKAN_OBSERVE, image) &&
           image->image;
}

static lookback_result fail_gone(const struct image_use *use)
{
    return FAIL(LOOKBACK_ERROR_INVALID,
                "Unity has no image for %s; it was destroyed, or never created.", use->name);
}

lookback_result images_access(unity_vulkan_access_fn access, void *native,
                              const struct image_use *use, struct unity_vulkan_image *image)
{
    /* Even the change of layout is invalid without the usage. */
    if (!images_observe(access, native, image))
        return fail_gone(use);
    if (image->type != VK_IMAGE_TYPE_2D || image->aspect != VK_IMAGE_ASPECT_COLOR_BIT ||
        image->tiling != VK_IMAGE_TILING_OPTIMAL)
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Cannot use %s, which is not a 2D colour texture.",
                    use->name);
    if (!(image->usage & use->usage))
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                    "Cannot use %s, which Unity made without %s; use an ordinary RenderTexture.",
                    use->name, use->usage_name);
    if (!access(native, NULL, use->layout, use->stages, use->access, UNITY_VULKAN_BARRIER, image))
        return fail_gone(use);
    image->layout = use->layout;
    return LOOKBACK_OK;
}

lookback_result images_view(const struct unity_vulkan_image *image, struct views *views,
                            VkImageView *view)
{
    pthread_mutex_lock(&lock);
    const bool has_room = retired_count + views->count < MOST_RETIRED;
    pthread_mutex_unlock(&lock);
    if (!has_room)
        return FAIL(LOOKBACK_ERROR_BUSY, "The GPU is %d image views behind.", MOST_RETIRED);
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image->format, /* Unity's images need not allow another */
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    TRY(device_check(vk.CreateImageView(vk.handle, &info, NULL, view), "vkCreateImageView"));
    views->items[views->count++] = *view;
    return LOOKBACK_OK;
}

static lookback_result lend(const lookback_unity_texture *given, VkPipelineStageFlags stages,
                            struct views *views, lookback_texture *lent)
{
    const struct image_use use = {"an overlay's texture",
                                  VK_IMAGE_USAGE_SAMPLED_BIT,
                                  "VK_IMAGE_USAGE_SAMPLED_BIT",
                                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                  stages,
                                  VK_ACCESS_SHADER_READ_BIT};
    struct unity_vulkan_image image;
    TRY(images_access(vk.unity->access_texture, given->native, &use, &image));
    if (image.samples > VK_SAMPLE_COUNT_1_BIT)
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                    "An overlay cannot show a multisampled texture; turn bindTextureMS off.");
    VkImageView view;
    TRY(images_view(&image, views, &view));
    *lent = (lookback_texture){0, image.extent.width, image.extent.height, given->flags};
    memcpy(&lent->handle, &view, sizeof lent->handle);
    return LOOKBACK_OK;
}

uint32_t images_lend(const lookback_unity_texture given[LOOKBACK_MAX_TEXTURES],
                     VkPipelineStageFlags stages, struct views *views,
                     lookback_texture lent[LOOKBACK_MAX_TEXTURES])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++) {
        lent[i] = (lookback_texture){0};
        if (given[i].native) {
            console_report(lend(&given[i], stages, views, &lent[i]));
            count = i + 1;
        }
    }
    return count;
}

void images_retire(const struct views *views, uint64_t serial)
{
    for (size_t i = 0; !serial && i < views->count; i++)
        vk.DestroyImageView(vk.handle, views->items[i], NULL);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; serial && i < views->count; i++) {
        const size_t place = (oldest + retired_count++) % MOST_RETIRED;
        retired[place].view = views->items[i];
        retired[place].serial = serial;
    }
    pthread_mutex_unlock(&lock);
}

void images_sweep(uint64_t serial)
{
    pthread_mutex_lock(&lock);
    for (; retired_count > 0 && retired[oldest].serial <= serial; retired_count--) {
        vk.DestroyImageView(vk.handle, retired[oldest].view, NULL);
        oldest = (oldest + 1) % MOST_RETIRED;
    }
    pthread_mutex_unlock(&lock);
}

void images_leak(void)
{
    retired_count = 0;
}
