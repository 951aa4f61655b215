/* A group of a plan as a render pass, with a subpass for each step. */
#ifndef LB_VULKAN_EFFECT_PASS_H
#define LB_VULKAN_EFFECT_PASS_H

#include "compose/effect_plan.h"
#include "gpu/vulkan/device.h"

struct lb_vk_effect_pass {
    VkRenderPass handle;
    /* Each attachment's layouts. A transient one starts undefined, and needs no barrier. */
    VkImageLayout before[LB_EFFECT_STORES], after[LB_EFFECT_STORES];
};

VkFormat lb_vk_effect_format(lookback_effect_format format);

lookback_result lb_vk_effect_pass_create(const struct lb_vk_device *vk,
                                         const struct lb_effect_plan *plan,
                                         const struct lb_effect_group *group,
                                         struct lb_vk_effect_pass *pass);

/* All that a native pass does to an image. Loading and storing count as colour output. */
enum {
    LB_VK_EFFECT_STAGES =
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    LB_VK_EFFECT_ATTACHMENT_ACCESS = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT |
                                     VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                     VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT
};

#endif
