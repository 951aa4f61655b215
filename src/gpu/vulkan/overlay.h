/* A draw list and its images in mapped buffers, for the capture pass and for the compositor. */
#ifndef LB_VULKAN_OVERLAY_H
#define LB_VULKAN_OVERLAY_H

#include "compose/heap.h"
#include "gpu/vulkan/buffer.h"

/* Work is numbered, and all before `first_unfinished` has finished. */
struct lb_vk_turn {
    uint64_t serial, first_unfinished;
};

struct lb_vk_held_buffer {
    struct lb_vk_buffer *buffer;
    size_t size;
    uint64_t last_use;
    bool for_list;
};

/* All zero is one that has not been used. */
struct lb_vk_overlay {
    struct lb_draw_list list;
    struct lb_heap heap;
    struct lb_vk_held_buffer cells, texels;
    LB_ARRAY(struct lb_vk_held_buffer) earlier; /* which the GPU may still be reading */
};

/* Readies the buffers for this turn's work. Returns LOOKBACK_SKIPPED if nothing shows. */
lookback_result lb_vk_overlay_update(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                                     const struct lb_scene *scene, const struct lb_view *view,
                                     struct lb_vk_turn turn);
void lb_vk_overlay_destroy(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk);

enum { LB_VK_OVERLAY_BINDINGS = 3, LB_VK_OVERLAY_BUFFERS = 2 };

/* The bindings of shaders/overlay.glsl. Any sampler serves, since nothing is filtered by it. It is
 * immutable, because lavapipe 22 reads the sampler even of a texture that is never bound. */
void lb_vk_overlay_layout(VkDescriptorSetLayoutBinding bindings[LB_VK_OVERLAY_BINDINGS],
                          VkShaderStageFlags stages, VkSampler sampler,
                          VkSampler room[LOOKBACK_MAX_TEXTURES]);

/* Fills those bindings. If no texture is shown, `stand_in` takes their places; without one, use a
 * shader that has none. */
void lb_vk_overlay_bind(const struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                        VkDescriptorSet set, VkSampler sampler,
                        const lookback_texture textures[LOOKBACK_MAX_TEXTURES],
                        const VkDescriptorImageInfo *stand_in);

/* Fills them with stand-ins, since lavapipe follows stale descriptors that no shader uses. */
void lb_vk_overlay_unbind(const struct lb_vk_device *vk, VkDescriptorSet set,
                          const VkDescriptorBufferInfo *buffer, const VkDescriptorImageInfo *image);

#endif
