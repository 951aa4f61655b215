/* The game's render thread passes through here on every frame. Unless a toast shows, nothing here
 * allocates. Nothing waits for more than another thread's few assignments. */
#include "agent/focus.h"
#include "agent/problem.h"
#include "agent/worker.h"
#include "layer/capture.h"
#include "layer/damage.h"
#include "layer/hooks.h"
#include "layer/painter.h"
#include "layer/toast.h"

#include <stdio.h>

/* Makes the main window the agent's target, if it can be captured. */
static bool aim_at(const struct presented *main)
{
    const struct swapchain *swapchain = main->swapchain;
    const char *obstacle = swapchain->obstacle;
    /* Another queue is no way out: the game may be using it, and the image is this family's. */
    if (!(main->queue_record->flags & VK_QUEUE_COMPUTE_BIT))
        obstacle = "it presents from a queue that cannot run compute shaders";
    if (obstacle[0]) {
        problem_set(obstacle);
        worker_wake();
        return false;
    }
    const struct target target = {&main->device->gpu,
                                  main->queue_record->family,
                                  {swapchain->frame.width, swapchain->frame.height}};
    if (focus_set_target(&target))
        worker_wake();
    return true;
}

/* Puts the passes in order: an earlier toast is erased, the frame is captured, and the toast is
 * drawn. `each` lacks only its swapchain and image. Returns whether the screen changes in a place
 * that the game does not know of. */
static bool add_passes(struct presented each, const VkPresentInfoKHR *info, struct waits *waits)
{
    struct presented main = {0};
    bool is_clean = true;
    bool repainted = false;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        each.swapchain = registry_swapchain(each.device, info->pSwapchains[i]);
        each.index = info->pImageIndices[i];
        if (!each.swapchain)
            continue;
        struct painter *painter = each.swapchain->painter;
        repainted |= painter && painter_lingers(painter);
        const bool erased = !painter || painter_erase(painter, &each, waits);
        if (focus_present(&each.swapchain->window, each.time_ns)) {
            main = each;
            is_clean = erased;
        }
    }
    if (!main.swapchain)
        return repainted;
    if (aim_at(&main) && is_clean && main.index < main.swapchain->image_count)
        capture_present(&main, waits);
    return (is_clean && toast_present(&main, waits)) || repainted;
}

/* A present that runs out of memory leaves our semaphore signalled, so it cannot be used again. */
static void stop_adding_passes(const struct device *device, const VkPresentInfoKHR *info)
{
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        struct swapchain *swapchain = registry_swapchain(device, info->pSwapchains[i]);
        if (!swapchain)
            continue;
        swapchain->toast_obstacle = "a present ran out of memory";
        snprintf(swapchain->obstacle, sizeof swapchain->obstacle, "%s", swapchain->toast_obstacle);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL layer_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    struct device *device = registry_device(queue);
    const struct queue *record = registry_queue(device, queue);
    if (!record || worker_is_lost_to_fork())
        return device->QueuePresentKHR(queue, info);
    device->has_presented = true;

    struct waits waits = {info->waitSemaphoreCount, info->pWaitSemaphores};
    const bool repainted = add_passes(
        (struct presented){device, queue, record, .time_ns = lookback_now()}, info, &waits);

    VkPresentInfoKHR after_passes = *info;
    after_passes.waitSemaphoreCount = waits.count;
    after_passes.pWaitSemaphores = waits.semaphores;
    union present_extension copies[MAX_PRESENT_EXTENSIONS];
    if (repainted)
        after_passes.pNext = damage_remove(info->pNext, copies);
    const VkResult result = device->QueuePresentKHR(queue, &after_passes);
    if (waits.semaphores != info->pWaitSemaphores &&
        (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY))
        stop_adding_passes(device, info);
    return result;
}
