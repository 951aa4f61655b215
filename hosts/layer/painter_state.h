/* What painter.c builds and painter_passes.c uses. */
#ifndef LAYER_PAINTER_STATE_H
#define LAYER_PAINTER_STATE_H

#include "layer/painter.h"

#include <lookback/vulkan_compositor.h>

// clang-format off
#define PAINTER_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
    X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdDispatch) \
    X(CmdEndRenderPass) X(CmdPipelineBarrier) X(CmdPushConstants) X(CreateBuffer) \
    X(CreateCommandPool) X(CreateComputePipelines) X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) X(CreateFence) X(CreateFramebuffer) X(CreateImage) \
    X(CreateImageView) X(CreatePipelineLayout) X(CreateRenderPass) X(CreateShaderModule) \
    X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) \
    X(DestroyFence) X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) \
    X(DestroyPipelineLayout) X(DestroyRenderPass) X(DestroyShaderModule) X(EndCommandBuffer) \
    X(FreeMemory) X(GetBufferMemoryRequirements) X(GetFenceStatus) X(GetImageMemoryRequirements) \
    X(QueueSubmit) X(ResetFences) X(UpdateDescriptorSets) X(WaitForFences)
// clang-format on

enum { MAX_PAINTED_IMAGES = 32, MAX_PASSES_IN_FLIGHT = 16, ERASE_GROUP_SIZE = 64 };

/* The copies of its corner that the buffer holds for each image, in this order; see erase.comp. */
enum corner_copy { CORNER_NOW, CORNER_COVERED, CORNER_PAINTED, CORNER_COPY_COUNT };

/* The push constants of erase.comp. */
struct erase_constants {
    uint32_t first_word, pixel_count, words_per_pixel;
};

struct painter {
    struct painter_plan plan;
    VkDevice device;
#define DECLARE(name) PFN_vk##name name;
    PAINTER_FUNCTIONS(DECLARE)
#undef DECLARE

    /* The corner is drawn in an image of its own, so the swapchain's need no framebuffers. */
    VkImage canvas;
    VkDeviceMemory canvas_memory;
    VkImageView canvas_view;
    VkFramebuffer framebuffer;
    lookback_vulkan_target target; /* owns its render pass */
    lookback_vulkan_compositor *compositor;

    uint32_t words_per_pixel;
    VkBuffer corners;
    VkDeviceMemory corners_memory;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout pipeline_layout;
    VkPipeline eraser;

    /* Pass n uses these at n modulo their number, and is the compositor's serial n + 1. */
    VkCommandPool command_pool;
    VkCommandBuffer commands[MAX_PASSES_IN_FLIGHT];
    VkFence fences[MAX_PASSES_IN_FLIGHT];
    uint64_t submitted, finished;

    uint32_t painted_images; /* a bit for each */
    bool is_broken;          /* a pass has failed, so it draws no more */
};

/* Of an image's copies in `corners`. */
static inline VkDeviceSize corner_offset(const struct painter *painter, uint32_t image,
                                         enum corner_copy copy)
{
    const struct size corner = painter->plan.corner;
    return ((VkDeviceSize)image * CORNER_COPY_COUNT + copy) * corner.width * corner.height *
           painter->words_per_pixel * sizeof(uint32_t);
}

#endif
