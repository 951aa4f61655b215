/* Descriptors, shaders and compute pipelines. Destroy what these make whatever the result. */
#ifndef LB_VULKAN_PIPELINE_H
#define LB_VULKAN_PIPELINE_H

#include "gpu/vulkan/device.h"

struct lb_vk_shader {
    const uint32_t *code;
    size_t size;
};

enum { LB_VK_MOST_CONSTANTS = 8 };

/* One descriptor set, and `push_size` bytes of push constants for the stages that use the set. */
lookback_result lb_vk_create_layouts(const struct lb_vk_device *vk,
                                     const VkDescriptorSetLayoutBinding *bindings,
                                     uint32_t binding_count, uint32_t push_size,
                                     VkDescriptorSetLayout *set_layout, VkPipelineLayout *layout);

lookback_result lb_vk_create_module(const struct lb_vk_device *vk, struct lb_vk_shader shader,
                                    VkShaderModule *module);

/* `constants` specialise the shader, by their ids from zero. */
lookback_result lb_vk_create_pipeline(const struct lb_vk_device *vk, VkPipelineLayout layout,
                                      struct lb_vk_shader shader, const uint32_t *constants,
                                      uint32_t constant_count, VkPipeline *pipeline);

/* `sizes` are for all the sets together. */
lookback_result lb_vk_create_sets(const struct lb_vk_device *vk, VkDescriptorSetLayout layout,
                                  const VkDescriptorPoolSize *sizes, uint32_t size_count,
                                  VkDescriptorPool *pool, uint32_t count, VkDescriptorSet *sets);

#endif
