#include "gpu/vulkan/graphics.h"

#include "base/numbers.h"

static lookback_result link(const struct lb_vk_device *vk, const struct lb_vk_graphics *wanted,
                            const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *pipeline)
{
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    /* Masking the others needs the independentBlend feature. */
    const VkPipelineColorBlendAttachmentState attachments[LB_VK_MOST_ATTACHMENTS] = {{
        .blendEnable = wanted->blends,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    }};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = wanted->rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = wanted->samples,
                .pSampleMask = wanted->sample_mask},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = wanted->color_attachments,
                .pAttachments = attachments},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = LB_COUNT(dynamic),
                .pDynamicStates = dynamic},
        .layout = wanted->layout,
        .renderPass = wanted->render_pass,
        .subpass = wanted->subpass,
    };
    return LB_VK(vk, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

lookback_result lb_vk_create_graphics(const struct lb_vk_device *vk,
                                      const struct lb_vk_graphics *wanted, VkPipeline *pipeline)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .pName = "main"},
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .pName = "main", .pSpecializationInfo = wanted->specialisation},
    };
    lookback_result result = lb_vk_create_module(vk, wanted->vertex, &stages[0].module);
    if (result == LOOKBACK_OK)
        result = lb_vk_create_module(vk, wanted->fragment, &stages[1].module);
    if (result == LOOKBACK_OK)
        result = link(vk, wanted, stages, pipeline);
    for (size_t i = 0; i < LB_COUNT(stages); i++)
        vk->DestroyShaderModule(vk->handle, stages[i].module, NULL);
    return result;
}

void lb_vk_cover(const struct lb_vk_device *vk, VkCommandBuffer commands, struct lb_size size)
{
    const VkViewport viewport = {0, 0, (float)size.width, (float)size.height, 0, 1};
    const VkRect2D scissor = {{0, 0}, {size.width, size.height}};
    vk->CmdSetViewport(commands, 0, 1, &viewport);
    vk->CmdSetScissor(commands, 0, 1, &scissor);
}
