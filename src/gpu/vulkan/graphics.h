/* Graphics pipelines for flat drawing: triangles with no vertex buffer, culling, depth or stencil,
 * and with a dynamic viewport and scissor. */
#ifndef LB_VULKAN_GRAPHICS_H
#define LB_VULKAN_GRAPHICS_H

#include "core/settings.h"
#include "gpu/vulkan/pipeline.h"

enum { LB_VK_MOST_ATTACHMENTS = 8 };

struct lb_vk_graphics {
    VkPipelineLayout layout;
    struct lb_vk_shader vertex, fragment;
    const VkSpecializationInfo *specialisation; /* of the fragment shader; optional */
    VkRenderPass render_pass;
    const VkPipelineRenderingCreateInfo *rendering; /* if there is no render pass */
    uint32_t subpass;
    uint32_t color_attachments; /* only the first is written */
    VkSampleCountFlagBits samples;
    const VkSampleMask *sample_mask; /* optional */
    bool blends;                     /* premultiplied, over what is there */
};

lookback_result lb_vk_create_graphics(const struct lb_vk_device *vk,
                                      const struct lb_vk_graphics *wanted, VkPipeline *pipeline);

/* Sets the viewport and the scissor to the whole target. */
void lb_vk_cover(const struct lb_vk_device *vk, VkCommandBuffer commands, struct lb_size size);

#endif
