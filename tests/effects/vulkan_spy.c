#include "effects/vulkan_spy.h"

#include <dlfcn.h>
#include <string.h>

enum { MOST_PASSES = 256, MOST_ATTACHMENTS = 64 };

vulkan_spy spy;

static struct {
    VkRenderPass handle;
    int loaded, stored;
} passes[MOST_PASSES];
static size_t passes_made;
static bool latest_is_transient;
static uint32_t lazy_type, type_behind_it;

static bool fails(void)
{
    return spy.failing_call && --spy.failing_call == 0;
}

/* This replaces the loader's, since the rig enables no feature. */
VKAPI_ATTR VkResult VKAPI_CALL vkCreateDevice(VkPhysicalDevice physicalDevice,
                                              const VkDeviceCreateInfo *pCreateInfo,
                                              const VkAllocationCallbacks *pAllocator,
                                              VkDevice *pDevice)
{
    PFN_vkCreateDevice real;
    *(void **)&real = dlsym(RTLD_NEXT, "vkCreateDevice");
    const VkPhysicalDeviceFeatures features = {.sampleRateShading = spy.pretended.sample_shading};
    VkDeviceCreateInfo info = *pCreateInfo;
    info.pEnabledFeatures = &features;
    return real(physicalDevice, &info, pAllocator, pDevice);
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties)
{
    vkGetPhysicalDeviceProperties(device, properties);
    if (spy.pretended.limit)
        properties->limits.maxPerStageDescriptorInputAttachments = spy.pretended.limit;
}

/* ---- Memory ---- */

static VKAPI_ATTR void VKAPI_CALL get_memory(VkPhysicalDevice device,
                                             VkPhysicalDeviceMemoryProperties *memory)
{
    vkGetPhysicalDeviceMemoryProperties(device, memory);
    lazy_type = memory->memoryTypeCount;
    if (spy.pretended.lazy_memory)
        memory->memoryTypes[memory->memoryTypeCount++].propertyFlags =
            VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image)
{
    latest_is_transient = info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    spy.images++;
    spy.transient_images += latest_is_transient;
    return fails() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkCreateImage(device, info, allocator, image);
}

static VKAPI_ATTR void VKAPI_CALL get_needs(VkDevice device, VkImage image,
                                            VkMemoryRequirements *needs)
{
    vkGetImageMemoryRequirements(device, image, needs);
    type_behind_it = (uint32_t)__builtin_ctz(needs->memoryTypeBits);
    if (spy.pretended.lazy_memory && latest_is_transient)
        needs->memoryTypeBits |= 1U << lazy_type;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *wanted,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info = *wanted;
    spy.allocated_bytes += info.allocationSize;
    if (info.memoryTypeIndex == lazy_type) {
        spy.lazy_allocations++;
        info.memoryTypeIndex = type_behind_it;
    }
    return fails() ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                   : vkAllocateMemory(device, &info, allocator, memory);
}

/* ---- Render passes ---- */

static bool reads(const VkSubpassDescription *subpass, uint32_t attachment)
{
    for (uint32_t i = 0; i < subpass->inputAttachmentCount; i++)
        if (subpass->pInputAttachments[i].attachment == attachment)
            return true;
    return false;
}

static bool preserves(const VkSubpassDescription *subpass, uint32_t attachment)
{
    for (uint32_t i = 0; i < subpass->preserveAttachmentCount; i++)
        if (subpass->pPreserveAttachments[i] == attachment)
            return true;
    return false;
}

/* Neither lavapipe nor the validation layer minds contents that the specification has lost. */
static void check_contents_survive(const VkRenderPassCreateInfo *info, uint32_t attachment)
{
    const VkAttachmentDescription *described = &info->pAttachments[attachment];
    bool defined = described->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD, used = false;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription *subpass = &info->pSubpasses[i];
        if (reads(subpass, attachment)) {
            check(defined, "subpass %u reads attachment %u, which is lost", i, attachment);
            used = true;
        } else if (subpass->pColorAttachments[0].attachment == attachment) {
            defined = used = true;
        } else if (used && !preserves(subpass, attachment)) {
            defined = false;
        }
    }
    check(defined || described->storeOp != VK_ATTACHMENT_STORE_OP_STORE,
          "attachment %u is lost before it is stored", attachment);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass(VkDevice device,
                                                  const VkRenderPassCreateInfo *wanted,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkRenderPass *pass)
{
    if (fails())
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < wanted->dependencyCount; i++)
        check(wanted->pDependencies[i].srcSubpass == VK_SUBPASS_EXTERNAL ||
                  wanted->pDependencies[i].dependencyFlags & VK_DEPENDENCY_BY_REGION_BIT,
              "a dependency between subpasses is not by region, which would flush the tiles");
    VkAttachmentDescription attachments[MOST_ATTACHMENTS];
    int loaded = 0, stored = 0;
    for (uint32_t i = 0; i < wanted->attachmentCount; i++) {
        check_contents_survive(wanted, i);
        attachments[i] = wanted->pAttachments[i];
        loaded += attachments[i].loadOp == VK_ATTACHMENT_LOAD_OP_LOAD;
        stored += attachments[i].storeOp == VK_ATTACHMENT_STORE_OP_STORE;
        if (attachments[i].loadOp == VK_ATTACHMENT_LOAD_OP_DONT_CARE)
            attachments[i].loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    }
    VkRenderPassCreateInfo info = *wanted;
    info.pAttachments = attachments;
    const VkResult result = vkCreateRenderPass(device, &info, allocator, pass);
    const size_t at = passes_made++ % MOST_PASSES;
    passes[at].handle = *pass;
    passes[at].loaded = loaded;
    passes[at].stored = stored;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL begin_pass(VkCommandBuffer commands,
                                             const VkRenderPassBeginInfo *wanted,
                                             VkSubpassContents contents)
{
    size_t newest = passes_made - 1;
    while (passes[newest % MOST_PASSES].handle != wanted->renderPass)
        newest--;
    spy.seen.native_passes++;
    spy.seen.attachments_loaded += passes[newest % MOST_PASSES].loaded;
    spy.seen.attachments_stored += passes[newest % MOST_PASSES].stored;

    VkClearValue spoilt[MOST_ATTACHMENTS];
    for (size_t i = 0; i < COUNT_OF(spoilt); i++)
        spoilt[i] = (VkClearValue){.color.float32 = {1, 0, 1, 0}};
    VkRenderPassBeginInfo info = *wanted;
    info.clearValueCount = COUNT_OF(spoilt);
    info.pClearValues = spoilt;
    vkCmdBeginRenderPass(commands, &info, contents);
}

static VKAPI_ATTR void VKAPI_CALL draw(VkCommandBuffer commands, uint32_t vertices,
                                       uint32_t instances, uint32_t first, uint32_t first_instance)
{
    spy.seen.draws++;
    vkCmdDraw(commands, vertices, instances, first, first_instance);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkGraphicsPipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *pipelines)
{
    spy.pipelines += (int)count;
    return fails() ? VK_ERROR_OUT_OF_HOST_MEMORY
                   : vkCreateGraphicsPipelines(device, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_framebuffer(VkDevice device,
                                                         const VkFramebufferCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkFramebuffer *framebuffer)
{
    return fails() ? VK_ERROR_OUT_OF_HOST_MEMORY
                   : vkCreateFramebuffer(device, info, allocator, framebuffer);
}

/* ---- Handing them out ---- */

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } replaced[] = {
        {"vkAllocateMemory", (PFN_vkVoidFunction)allocate},
        {"vkCmdBeginRenderPass", (PFN_vkVoidFunction)begin_pass},
        {"vkCmdDraw", (PFN_vkVoidFunction)draw},
        {"vkCreateFramebuffer", (PFN_vkVoidFunction)create_framebuffer},
        {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_pipelines},
        {"vkCreateImage", (PFN_vkVoidFunction)create_image},
        {"vkCreateRenderPass", (PFN_vkVoidFunction)create_pass},
        {"vkGetImageMemoryRequirements", (PFN_vkVoidFunction)get_needs},
    };
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        if (strcmp(name, replaced[i].name) == 0)
            return replaced[i].function;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance,
                                                                  const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)device_function;
    if (strcmp(name, "vkGetPhysicalDeviceProperties") == 0)
        return (PFN_vkVoidFunction)get_properties;
    if (strcmp(name, "vkGetPhysicalDeviceMemoryProperties") == 0)
        return (PFN_vkVoidFunction)get_memory;
    return vkGetInstanceProcAddr(instance, name);
}

void vulkan_spy_start(pretence pretended)
{
    spy = (vulkan_spy){.pretended = pretended};
    spy.host = vulkan_host_create();
}

lookback_vulkan_options vulkan_spy_options(void)
{
    lookback_vulkan_options options = vulkan_host_options(spy.host);
    options.get_instance_proc_addr = instance_function;
    return options;
}
