/* Unity's render textures on Vulkan. Render thread only. */
#ifndef TESTS_UNITY_HOST_VULKAN_TEXTURES_H
#define TESTS_UNITY_HOST_VULKAN_TEXTURES_H

#include "vulkan_frames.h"

typedef struct vulkan_image {
    headless_image image; /* its layout is the one that Unity believes in */
    VkImageUsageFlags usage;
    /* The latest use. The next barrier waits for that alone, so a plug-in that understates its use
     * meets the validation layer. */
    VkPipelineStageFlags stages;
    VkAccessFlags access;
    uint64_t accessed_frame;     /* by the plug-in */
    VkImageLayout actual_layout; /* after the plug-in's own barriers */
} vulkan_image;

enum { NATIVE_PLACES = 8 };

typedef struct vulkan_texture {
    vulkan_image color, resolved; /* the second only if the first is multisampled */
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkImage natives[NATIVE_PLACES]; /* texture.native points to one; a reset takes the next */
} vulkan_texture;

/* What a shader samples. */
vulkan_image *vulkan_texture_sampled(const texture *image);
/* Records the barrier for that use, outside a render pass. */
void vulkan_image_use(vulkan_image *used, VkImageLayout layout, VkPipelineStageFlags stages,
                      VkAccessFlags access);

bool vulkan_texture_create(texture *image);
void vulkan_texture_destroy(texture *image);
void vulkan_texture_move_native(texture *image);
void vulkan_texture_fill(texture *image, const uint8_t *pixels);
void vulkan_texture_clear(texture *image, const uint8_t color[4]);
void vulkan_texture_resolve(texture *image);
void vulkan_texture_read(texture *image, uint8_t *pixels);

/* Frees what was destroyed in that frame or before. */
void vulkan_textures_collect(uint64_t frame);

#endif
