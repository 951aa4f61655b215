#include "gpu/vulkan/pipeline.h"

lookback_result lb_vk_create_layouts(const struct lb_vk_device *vk,
                                     const VkDescriptorSetLayoutBinding *bindings,
                                     uint32_t binding_count, uint32_t push_size,
                                     VkDescriptorSetLayout *set_layout, VkPipelineLayout *layout)
{
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = binding_count,
        .pBindings = bindings,
    };
    LB_TRY(LB_VK(vk, CreateDescriptorSetLayout, &set, NULL, set_layout));

    VkPushConstantRange constants = {.size = push_size};
    for (uint32_t i = 0; i < binding_count; i++)
        constants.stageFlags |= bindings[i].stageFlags;
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = set_layout,
        .pushConstantRangeCount = push_size ? 1 : 0,
        .pPushConstantRanges = &constants,
    };
    return LB_VK(vk, CreatePipelineLayout, &info, NULL, layout);
}

lookback_result lb_vk_create_module(const struct lb_vk_device *vk, struct lb_vk_shader shader,
                                    VkShaderModule *module)
{
    const VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader.size,
        .pCode = shader.code,
    };
    return LB_VK(vk, CreateShaderModule, &code, NULL, module);
}

lookback_result lb_vk_create_pipeline(const struct lb_vk_device *vk, VkPipelineLayout layout,
                                      struct lb_vk_shader shader, const uint32_t *constants,
                                      uint32_t constant_count, VkPipeline *pipeline)
{
    VkShaderModule module;
    LB_TRY(lb_vk_create_module(vk, shader, &module));

    VkSpecializationMapEntry entries[LB_VK_MOST_CONSTANTS];
    for (uint32_t id = 0; id < constant_count; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof *constants, sizeof *constants};
    const VkSpecializationInfo specialisation = {constant_count, entries,
                                                 constant_count * sizeof *constants, constants};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &specialisation},
        .layout = layout,
    };
    const lookback_result result =
        LB_VK(vk, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    vk->DestroyShaderModule(vk->handle, module, NULL);
    return result;
}

lookback_result lb_vk_create_sets(const struct lb_vk_device *vk, VkDescriptorSetLayout layout,
                                  const VkDescriptorPoolSize *sizes, uint32_t size_count,
                                  VkDescriptorPool *pool, uint32_t count, VkDescriptorSet *sets)
{
    const VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = count,
        .poolSizeCount = size_count,
        .pPoolSizes = sizes,
    };
    LB_TRY(LB_VK(vk, CreateDescriptorPool, &info, NULL, pool));
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = *pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    for (uint32_t i = 0; i < count; i++)
        LB_TRY(LB_VK(vk, AllocateDescriptorSets, &set, &sets[i]));
    return LOOKBACK_OK;
}
