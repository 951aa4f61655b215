/* A painter's commands. They touch few pixels for a moment, so every barrier is the widest. */
#include "agent/toast.h"
#include "layer/painter_state.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

struct pass {
    struct painter *painter;
    const struct presented *presented;
    const struct swapchain_image *image;
    VkCommandBuffer commands;
    VkImageLayout image_layout, canvas_layout;
};

static void barrier(const struct pass *pass, const VkImageMemoryBarrier *transition)
{
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT, ANY_ACCESS};
    pass->painter->CmdPipelineBarrier(pass->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL,
                                      transition != NULL, transition);
}

/* `image` is the canvas or the swapchain's. The general layout would do, but a game that runs under
 * validation would be warned of each copy. */
static void change_layout(struct pass *pass, VkImage image, VkImageLayout to)
{
    VkImageLayout *from =
        image == pass->painter->canvas ? &pass->canvas_layout : &pass->image_layout;
    barrier(pass,
            &(VkImageMemoryBarrier){
                .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                .dstAccessMask = ANY_ACCESS,
                .oldLayout = *from,
                .newLayout = to,
                .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                .image = image,
                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
            });
    *from = to;
}

static VkBufferImageCopy corner_of(const struct pass *pass, VkImage image, enum corner_copy copy)
{
    const struct painter *painter = pass->painter;
    const struct size corner = painter->plan.corner;
    const uint32_t height = pass->presented->swapchain->frame.height;
    return (VkBufferImageCopy){
        .bufferOffset = corner_offset(painter, pass->presented->index, copy),
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageOffset.y = image == painter->canvas ? 0 : (int32_t)(height - corner.height),
        .imageExtent = {corner.width, corner.height, 1},
    };
}

static void read_corner(struct pass *pass, VkImage image, enum corner_copy copy)
{
    const VkBufferImageCopy region = corner_of(pass, image, copy);
    change_layout(pass, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    pass->painter->CmdCopyImageToBuffer(pass->commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                        pass->painter->corners, 1, &region);
    barrier(pass, NULL);
}

static void write_corner(struct pass *pass, VkImage image, enum corner_copy copy)
{
    const VkBufferImageCopy region = corner_of(pass, image, copy);
    change_layout(pass, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    pass->painter->CmdCopyBufferToImage(pass->commands, pass->painter->corners, image,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

static bool break_down(struct painter *painter, const char *reason)
{
    painter->is_broken = true;
    toast_give_up(reason);
    return false;
}

/* False if there can be no pass now, as when the GPU is far behind. */
static bool begin(struct pass *pass, const struct waits *waits)
{
    struct painter *painter = pass->painter;
    while (painter->finished < painter->submitted &&
           painter->GetFenceStatus(painter->device,
                                   painter->fences[painter->finished % MAX_PASSES_IN_FLIGHT]) ==
               VK_SUCCESS)
        painter->finished++;
    lookback_vulkan_compositor_finished(painter->compositor, painter->finished);
    if (painter->submitted - painter->finished == MAX_PASSES_IN_FLIGHT ||
        waits->count > MAX_WAIT_SEMAPHORES)
        return false;

    pass->image = &pass->presented->swapchain->images[pass->presented->index];
    pass->commands = painter->commands[painter->submitted % MAX_PASSES_IN_FLIGHT];
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (painter->BeginCommandBuffer(pass->commands, &info) != VK_SUCCESS)
        return break_down(painter, "the driver cannot record its commands");
    pass->image_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    return true;
}

static bool submit(struct pass *pass, const VkSemaphore *signal, struct waits *waits)
{
    struct painter *painter = pass->painter;
    change_layout(pass, pass->image->image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    VkPipelineStageFlags stages[MAX_WAIT_SEMAPHORES];
    for (uint32_t i = 0; i < waits->count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = waits->count,
        .pWaitSemaphores = waits->semaphores,
        .pWaitDstStageMask = stages,
        .commandBufferCount = 1,
        .pCommandBuffers = &pass->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = signal,
    };
    VkFence fence = painter->fences[painter->submitted % MAX_PASSES_IN_FLIGHT];
    if (painter->EndCommandBuffer(pass->commands) != VK_SUCCESS ||
        painter->ResetFences(painter->device, 1, &fence) != VK_SUCCESS ||
        painter->QueueSubmit(pass->presented->queue, 1, &info, fence) != VK_SUCCESS)
        return break_down(painter, "the driver cannot run its commands");
    painter->submitted++;
    presented_note_pass(pass->presented, signal, waits);
    return true;
}

bool painter_lingers(const struct painter *painter)
{
    return painter->painted_images != 0;
}

bool painter_erase(struct painter *painter, const struct presented *presented, struct waits *waits)
{
    if (presented->index >= painter->plan.image_count ||
        !(painter->painted_images >> presented->index & 1))
        return true;
    /* Its commands cannot run on another family, nor its semaphores be used after a failed present.
     * A game that has been through either draws its images anew. */
    if (presented->queue_record->family == painter->plan.family &&
        !presented->swapchain->toast_obstacle) {
        struct pass pass = {.painter = painter, .presented = presented};
        if (!begin(&pass, waits))
            return false;
        const struct erase_constants constants = {
            (uint32_t)(corner_offset(painter, presented->index, CORNER_NOW) / sizeof(uint32_t)),
            painter->plan.corner.width * painter->plan.corner.height, painter->words_per_pixel};
        read_corner(&pass, pass.image->image, CORNER_NOW);
        painter->CmdBindPipeline(pass.commands, VK_PIPELINE_BIND_POINT_COMPUTE, painter->eraser);
        painter->CmdBindDescriptorSets(pass.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                       painter->pipeline_layout, 0, 1, &painter->set, 0, NULL);
        painter->CmdPushConstants(pass.commands, painter->pipeline_layout,
                                  VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, &constants);
        painter->CmdDispatch(
            pass.commands, (constants.pixel_count + ERASE_GROUP_SIZE - 1) / ERASE_GROUP_SIZE, 1, 1);
        barrier(&pass, NULL);
        write_corner(&pass, pass.image->image, CORNER_NOW);
        if (!submit(&pass, &pass.image->erased, waits))
            return false;
    }
    painter->painted_images &= ~(1U << presented->index);
    return true;
}

static void draw_on_canvas(struct pass *pass, lookback_overlay *overlay)
{
    struct painter *painter = pass->painter;
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = painter->target.render_pass,
        .framebuffer = painter->framebuffer,
        .renderArea.extent = {painter->target.width, painter->target.height},
    };
    change_layout(pass, painter->canvas, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    painter->CmdBeginRenderPass(pass->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    if (lookback_vulkan_compositor_draw(painter->compositor, overlay, &painter->target,
                                        pass->commands, painter->submitted + 1) < 0)
        break_down(painter, lookback_error_message());
    painter->CmdEndRenderPass(pass->commands);
}

bool painter_draw(struct painter *painter, const struct presented *presented,
                  lookback_overlay *overlay, struct waits *waits)
{
    struct pass pass = {.painter = painter, .presented = presented};
    if (painter->is_broken || presented->queue != painter->plan.queue ||
        presented->index >= painter->plan.image_count || !begin(&pass, waits))
        return false;
    read_corner(&pass, pass.image->image, CORNER_COVERED);
    write_corner(&pass, painter->canvas, CORNER_COVERED);
    draw_on_canvas(&pass, overlay);
    read_corner(&pass, painter->canvas, CORNER_PAINTED);
    write_corner(&pass, pass.image->image, CORNER_PAINTED);
    if (!submit(&pass, &pass.image->painted, waits))
        return false;
    painter->painted_images |= 1U << presented->index;
    return true;
}
