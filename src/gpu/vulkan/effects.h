/* A chain as built for a device. It is constant once created. */
#ifndef LB_VULKAN_EFFECTS_H
#define LB_VULKAN_EFFECTS_H

#include "gpu/vulkan/effect_pass.h"
#include "gpu/vulkan/image.h"

#include <lookback/vulkan_effects.h>

struct lb_vk_effect_step {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    /* Without an optional feature, each sample takes a draw whose pipeline masks the others. */
    uint32_t draws;
    VkPipeline pipelines[LOOKBACK_MAX_EFFECT_SAMPLES];
};

struct lookback_vulkan_effects {
    struct lb_vk_device vk;
    struct lb_effect_chain chain;
    struct lb_effect_plan plan;
    lookback_effect_plan report;
    VkSampler sampler;
    struct lb_vk_image images[LB_EFFECT_STORES]; /* by store; the host's are left empty */
    struct lb_vk_effect_pass passes[LB_EFFECT_PASSES];
    struct lb_vk_effect_step steps[LB_EFFECT_PASSES];
};

static inline VkDescriptorType lb_vk_effect_descriptor(struct lb_effect_source source)
{
    return source.fetched ? VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                          : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

#endif
