/* Unity's images, and our views of them. In an event, unless it says otherwise. */
#ifndef LOOKBACK_UNITY_VULKAN_IMAGES_H
#define LOOKBACK_UNITY_VULKAN_IMAGES_H

#include "unity/plugin.h"
#include "unity/vulkan/progress.h"

struct image_use {
    const char *name; /* for messages */
    VkImageUsageFlags usage;
    const char *usage_name;
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
};

/* Records nothing, so it may be called inside a render pass. False if Unity has no such image. */
bool images_observe(unity_vulkan_access_fn access, void *native, struct unity_vulkan_image *image);

/* Outside a render pass. Has Unity make the image ready for a use, unless it is unfit for that. */
lookback_result images_access(unity_vulkan_access_fn access, void *native,
                              const struct image_use *use, struct unity_vulkan_image *image);

/* The views that one event has made. They are not kept for later events, because Unity does not say
 * when it destroys an image, and the next may have the same handle. */
struct views {
    VkImageView items[1 + LOOKBACK_MAX_TEXTURES];
    size_t count;
};

lookback_result images_view(const struct unity_vulkan_image *image, struct views *views,
                            VkImageView *view);

/* Outside a render pass. Fills in an overlay's textures, and returns how many to pass on. One that
 * cannot be used is logged and left out. */
uint32_t images_lend(const lookback_unity_texture given[LOOKBACK_MAX_TEXTURES],
                     VkPipelineStageFlags stages, struct views *views,
                     lookback_texture lent[LOOKBACK_MAX_TEXTURES]);

/* Destroys the views once `serial` is safe, or at once if it is zero. */
void images_retire(const struct views *views, uint64_t serial);

/* Any thread. Destroys the retired views up to `serial`. */
void images_sweep(uint64_t serial);

/* When stopping: forgets them instead. */
void images_leak(void);

#endif
