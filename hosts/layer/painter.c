/* A painter's objects. */
#include "layer/capture.h"
#include "layer/painter_state.h"

#include "erase_shader.spv.h"

#include <stdlib.h>

/* After a failure Vulkan may leave anything in the handle, which must not be destroyed. */
#define CREATE(painter, kind, info, handle)                                                        \
    ((painter)->kind((painter)->device, info, NULL, handle) == VK_SUCCESS ||                       \
     (*(handle) = VK_NULL_HANDLE, false))

static bool allocate(struct painter *painter, const VkMemoryRequirements *needs,
                     VkDeviceMemory *memory)
{
    const struct device *device = painter->plan.device;
    VkPhysicalDeviceMemoryProperties offered;
    device->instance->GetPhysicalDeviceMemoryProperties(device->physical, &offered);
    /* Every image and buffer can have such memory. */
    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL,
                                           needs->size, type};
        if ((needs->memoryTypeBits >> type & 1) &&
            (offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
            return CREATE(painter, AllocateMemory, &info, memory);
    }
    return false;
}

static bool create_render_pass(struct painter *painter)
{
    const VkAttachmentDescription attachment = {
        .format = painter->plan.format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    };
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    return CREATE(painter, CreateRenderPass, &info, &painter->target.render_pass);
}

static bool create_canvas(struct painter *painter)
{
    const struct size size = painter->plan.corner;
    const VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = painter->plan.format,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = PAINTER_USAGE | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    if (!CREATE(painter, CreateImage, &image, &painter->canvas))
        return false;
    VkMemoryRequirements needs;
    painter->GetImageMemoryRequirements(painter->device, painter->canvas, &needs);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = painter->canvas,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = painter->target.render_pass,
        .attachmentCount = 1,
        .pAttachments = &painter->canvas_view,
        .width = size.width,
        .height = size.height,
        .layers = 1,
    };
    return allocate(painter, &needs, &painter->canvas_memory) &&
           painter->BindImageMemory(painter->device, painter->canvas, painter->canvas_memory, 0) ==
               VK_SUCCESS &&
           CREATE(painter, CreateImageView, &view, &painter->canvas_view) &&
           CREATE(painter, CreateFramebuffer, &framebuffer, &painter->framebuffer);
}

static bool create_corners(struct painter *painter)
{
    const VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = corner_offset(painter, painter->plan.image_count, CORNER_NOW),
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    if (!CREATE(painter, CreateBuffer, &buffer, &painter->corners))
        return false;
    VkMemoryRequirements needs;
    painter->GetBufferMemoryRequirements(painter->device, painter->corners, &needs);
    return allocate(painter, &needs, &painter->corners_memory) &&
           painter->BindBufferMemory(painter->device, painter->corners, painter->corners_memory,
                                     0) == VK_SUCCESS;
}

static bool create_set(struct painter *painter)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){type, 1},
    };
    if (!CREATE(painter, CreateDescriptorSetLayout, &layout, &painter->set_layout) ||
        !CREATE(painter, CreateDescriptorPool, &pool, &painter->descriptor_pool))
        return false;
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                             painter->descriptor_pool, 1, &painter->set_layout};
    if (painter->AllocateDescriptorSets(painter->device, &set, &painter->set) != VK_SUCCESS)
        return false;
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = painter->set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){painter->corners, 0, VK_WHOLE_SIZE},
    };
    painter->UpdateDescriptorSets(painter->device, 1, &write, 0, NULL);
    return true;
}

static bool create_eraser(struct painter *painter)
{
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                       sizeof(struct erase_constants)};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &painter->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    const VkShaderModuleCreateInfo shader = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = sizeof erase_shader,
                                             .pCode = erase_shader};
    VkShaderModule module;
    if (!CREATE(painter, CreatePipelineLayout, &layout, &painter->pipeline_layout) ||
        !CREATE(painter, CreateShaderModule, &shader, &module))
        return false;
    const VkComputePipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"},
        .layout = painter->pipeline_layout,
    };
    const VkResult result = painter->CreateComputePipelines(painter->device, VK_NULL_HANDLE, 1,
                                                            &pipeline, NULL, &painter->eraser);
    painter->DestroyShaderModule(painter->device, module, NULL);
    return result == VK_SUCCESS;
}

static bool create_commands(struct painter *painter)
{
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          painter->plan.family};
    if (!CREATE(painter, CreateCommandPool, &pool, &painter->command_pool))
        return false;
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (int i = 0; i < MAX_PASSES_IN_FLIGHT; i++) {
        if (!CREATE(painter, CreateFence, &fence, &painter->fences[i]))
            return false;
    }
    const VkCommandBufferAllocateInfo buffers = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = painter->command_pool,
        .commandBufferCount = MAX_PASSES_IN_FLIGHT,
    };
    return painter->AllocateCommandBuffers(painter->device, &buffers, painter->commands) ==
           VK_SUCCESS;
}

/* For the formats that the compositor takes. */
static uint32_t words_per_pixel(VkFormat format)
{
    return format == VK_FORMAT_R16G16B16A16_SFLOAT || format == VK_FORMAT_R16G16B16A16_UNORM ? 2
                                                                                             : 1;
}

static const char *build(struct painter *painter, const lookback_vulkan_options *options)
{
    static const char no_memory[] = "the driver has no memory for it";
    if (!create_render_pass(painter))
        return no_memory;
    /* This comes before the canvas, since it refuses a format that cannot be drawn in. */
    if (lookback_vulkan_compositor_create(options, &painter->compositor) < 0 ||
        lookback_vulkan_compositor_prepare(painter->compositor, &painter->target) < 0)
        return lookback_error_message();
    return create_canvas(painter) && create_corners(painter) && create_set(painter) &&
                   create_eraser(painter) && create_commands(painter)
               ? NULL
               : no_memory;
}

const char *painter_create(const struct painter_plan *plan, struct painter **created)
{
    *created = NULL;
    if (plan->image_count > MAX_PAINTED_IMAGES)
        return "its window has too many images";
    struct painter *painter = calloc(1, sizeof *painter);
    if (!painter)
        return "out of memory";
    painter->plan = *plan;
    painter->device = plan->device->handle;
    painter->words_per_pixel = words_per_pixel(plan->format);
    painter->target = (lookback_vulkan_target){
        .struct_size = sizeof painter->target,
        .format = plan->format,
        .width = plan->corner.width,
        .height = plan->corner.height,
        .color = plan->color,
    };

    const lookback_vulkan_options options = capture_options(plan->device, plan->family);
    const PFN_vkGetDeviceProcAddr find = (PFN_vkGetDeviceProcAddr)options.get_instance_proc_addr(
        options.instance, "vkGetDeviceProcAddr");
#define LOAD(name) painter->name = (PFN_vk##name)find(painter->device, "vk" #name);
    PAINTER_FUNCTIONS(LOAD)
#undef LOAD

    const char *failure = build(painter, &options);
    if (failure)
        painter_destroy(painter);
    else
        *created = painter;
    return failure;
}

void painter_destroy(struct painter *painter)
{
    if (!painter)
        return;
    VkDevice device = painter->device;
    VkFence pending[MAX_PASSES_IN_FLIGHT];
    uint32_t count = 0;
    for (uint64_t pass = painter->finished; pass < painter->submitted; pass++)
        pending[count++] = painter->fences[pass % MAX_PASSES_IN_FLIGHT];
    if (count)
        painter->WaitForFences(device, count, pending, VK_TRUE, IDLE_TIMEOUT_NS);

    painter->DestroyCommandPool(device, painter->command_pool, NULL);
    for (int i = 0; i < MAX_PASSES_IN_FLIGHT; i++)
        painter->DestroyFence(device, painter->fences[i], NULL);
    painter->DestroyPipeline(device, painter->eraser, NULL);
    painter->DestroyPipelineLayout(device, painter->pipeline_layout, NULL);
    painter->DestroyDescriptorPool(device, painter->descriptor_pool, NULL);
    painter->DestroyDescriptorSetLayout(device, painter->set_layout, NULL);
    painter->DestroyBuffer(device, painter->corners, NULL);
    painter->FreeMemory(device, painter->corners_memory, NULL);
    lookback_vulkan_compositor_destroy(painter->compositor);
    painter->DestroyFramebuffer(device, painter->framebuffer, NULL);
    painter->DestroyRenderPass(device, painter->target.render_pass, NULL);
    painter->DestroyImageView(device, painter->canvas_view, NULL);
    painter->DestroyImage(device, painter->canvas, NULL);
    painter->FreeMemory(device, painter->canvas_memory, NULL);
    free(painter);
}
