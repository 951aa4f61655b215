#include "demo/scene.h"

#include "scene_fragment.spv.h"
#include "scene_vertex.spv.h"

/* The push constants of scene.vert. */
typedef struct constants {
    float seconds, aspect;
} constants;

static bool create_images(scene *cubes, headless *gpu, uint32_t width, uint32_t height)
{
    const headless_image_options color = {
        .width = width,
        .height = height,
        .format = VK_FORMAT_R8G8B8A8_SRGB,
        /* Recording asks only that it can be sampled, and a copy that it can be a source. */
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    const headless_image_options depth = {
        .width = width,
        .height = height,
        .format = VK_FORMAT_D16_UNORM,
        .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    };
    return headless_image_create(gpu, &color, &cubes->color) &&
           headless_image_create(gpu, &depth, &cubes->depth);
}

static VkAttachmentDescription cleared_attachment(const headless_image *image,
                                                  VkAttachmentReference reference,
                                                  VkAttachmentStoreOp store)
{
    return (VkAttachmentDescription){
        .format = image->format,
        .samples = image->samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = store,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = reference.layout,
        .finalLayout = reference.layout,
    };
}

static bool create_render_pass(scene *cubes, headless *gpu)
{
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentDescription attachments[] = {
        cleared_attachment(&cubes->color, color, VK_ATTACHMENT_STORE_OP_STORE),
        cleared_attachment(&cubes->depth, depth, VK_ATTACHMENT_STORE_OP_DONT_CARE),
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &color,
        .pDepthStencilAttachment = &depth,
    };
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 2,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    return headless_check(gpu, vkCreateRenderPass(gpu->device, &info, NULL, &cubes->render_pass),
                          "create a render pass");
}

static bool create_framebuffer(scene *cubes, headless *gpu)
{
    const VkImageView views[] = {cubes->color.view, cubes->depth.view};
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = cubes->render_pass,
        .attachmentCount = 2,
        .pAttachments = views,
        .width = cubes->color.width,
        .height = cubes->color.height,
        .layers = 1,
    };
    return headless_check(gpu, vkCreateFramebuffer(gpu->device, &info, NULL, &cubes->framebuffer),
                          "create a framebuffer");
}

static bool create_layout(scene *cubes, headless *gpu)
{
    const VkPushConstantRange range = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(constants)};
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    return headless_check(gpu, vkCreatePipelineLayout(gpu->device, &info, NULL, &cubes->layout),
                          "create a pipeline layout");
}

static bool load_stage(headless *gpu, VkShaderStageFlagBits kind, const uint32_t *code, size_t size,
                       VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = size,
        .pCode = code,
    };
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = kind;
    stage->pName = "main";
    return headless_check(gpu, vkCreateShaderModule(gpu->device, &info, NULL, &stage->module),
                          "load a shader");
}

static bool link_pipeline(scene *cubes, headless *gpu,
                          const VkPipelineShaderStageCreateInfo stages[2])
{
    const VkExtent2D size = {cubes->color.width, cubes->color.height};
    const VkViewport viewport = {0, 0, (float)size.width, (float)size.height, 0, 1};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    };
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = size},
    };
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = cubes->color.samples,
    };
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS,
    };
    const VkPipelineColorBlendAttachmentState opaque = {
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .layout = cubes->layout,
        .renderPass = cubes->render_pass,
    };
    const VkResult result =
        vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &cubes->pipeline);
    return headless_check(gpu, result, "create a pipeline");
}

static bool create_pipeline(scene *cubes, headless *gpu)
{
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    const bool created = load_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, scene_vertex,
                                    sizeof scene_vertex, &stages[0]) &&
                         load_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, scene_fragment,
                                    sizeof scene_fragment, &stages[1]) &&
                         link_pipeline(cubes, gpu, stages);
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);
    return created;
}

bool scene_create(scene *cubes, headless *gpu, uint32_t width, uint32_t height)
{
    *cubes = (scene){0};
    return create_images(cubes, gpu, width, height) && create_render_pass(cubes, gpu) &&
           create_framebuffer(cubes, gpu) && create_layout(cubes, gpu) &&
           create_pipeline(cubes, gpu);
}

bool scene_draw(scene *cubes, headless *gpu, double seconds)
{
    VkCommandBuffer commands = headless_begin(gpu);
    if (!commands)
        return false;
    headless_transition(commands, &cubes->color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    headless_transition(commands, &cubes->depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    const VkExtent2D size = {cubes->color.width, cubes->color.height};
    const VkClearValue clears[] = {{.color.float32 = {0.01f, 0.015f, 0.035f, 1}},
                                   {.depthStencil.depth = 1}};
    const VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = cubes->render_pass,
        .framebuffer = cubes->framebuffer,
        .renderArea.extent = size,
        .clearValueCount = 2,
        .pClearValues = clears,
    };
    const constants values = {(float)seconds, (float)size.width / (float)size.height};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, cubes->pipeline);
    vkCmdPushConstants(commands, cubes->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof values,
                       &values);
    vkCmdDraw(commands, 36, 2, 0, 0); /* the cubes */
    vkCmdDraw(commands, 6, 1, 0, 2);  /* the floor */
    vkCmdEndRenderPass(commands);
    return headless_finish(gpu);
}

void scene_destroy(scene *cubes, headless *gpu)
{
    if (gpu->device) {
        vkDestroyPipeline(gpu->device, cubes->pipeline, NULL);
        vkDestroyPipelineLayout(gpu->device, cubes->layout, NULL);
        vkDestroyFramebuffer(gpu->device, cubes->framebuffer, NULL);
        vkDestroyRenderPass(gpu->device, cubes->render_pass, NULL);
        headless_image_destroy(gpu, &cubes->depth);
        headless_image_destroy(gpu, &cubes->color);
    }
    *cubes = (scene){0};
}
