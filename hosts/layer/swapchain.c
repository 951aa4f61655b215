/* Makes swapchains readable, and prepares everything that capturing their images needs, so that a
 * present has nothing to create. */
#include "agent/focus.h"
#include "agent/toast.h"
#include "agent/worker.h"
#include "layer/capture.h"
#include "layer/color.h"
#include "layer/hooks.h"
#include "layer/painter.h"

#include <stdio.h>
#include <stdlib.h>

/* VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT, which older headers lack. */
enum { DEFERRED_MEMORY_ALLOCATION = 0x8 };

/* Returns why such a swapchain's images cannot be sampled, or null and the usages on offer. */
static const char *find_obstacle(const struct device *device, const VkSwapchainCreateInfoKHR *info,
                                 VkImageUsageFlags *offered)
{
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return "its window shows protected content";
    if (info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return "it draws straight to the screen, with a shared present mode";

    const struct instance *instance = device->instance;
    VkFormatProperties format;
    instance->GetPhysicalDeviceFormatProperties(device->physical, info->imageFormat, &format);
    if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
        return "the driver cannot sample its window's format";
    VkSurfaceCapabilitiesKHR surface;
    if (instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface,
                                                          &surface) != VK_SUCCESS ||
        !(surface.supportedUsageFlags & VK_IMAGE_USAGE_SAMPLED_BIT))
        return "the driver does not let its window's images be sampled";
    *offered = surface.supportedUsageFlags;
    return NULL;
}

static bool create_semaphore(const struct device *device, VkSemaphore *semaphore)
{
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore created;
    if (device->CreateSemaphore(device->handle, &info, NULL, &created) != VK_SUCCESS)
        return false;
    *semaphore = created;
    return true;
}

static bool prepare_image(const struct device *device, const VkSwapchainCreateInfoKHR *info,
                          struct swapchain_image *image)
{
    for (int i = 0; i < MAX_SOURCES; i++) {
        if (!create_semaphore(device, &image->captured[i]))
            return false;
    }
    if (!create_semaphore(device, &image->erased) || !create_semaphore(device, &image->painted))
        return false;
    /* Such an image can have no view until it is acquired, so the library makes them. */
    if (info->flags & DEFERRED_MEMORY_ALLOCATION)
        return true;

    /* A mutable image may have usages, such as storage, that its own format does not allow. */
    const VkImageViewUsageCreateInfo sampled_only = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR ? &sampled_only : NULL,
        .image = image->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = info->imageFormat,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    VkImageView created;
    if (device->CreateImageView(device->handle, &view, NULL, &created) != VK_SUCCESS)
        return false;
    image->view = created;
    return true;
}

static bool prepare_images(const struct device *device, const VkSwapchainCreateInfoKHR *info,
                           VkSwapchainKHR handle, struct swapchain *swapchain)
{
    uint32_t count = 0;
    if (device->GetSwapchainImagesKHR(device->handle, handle, &count, NULL) != VK_SUCCESS)
        return false;
    VkImage *images = calloc(count, sizeof(VkImage));
    swapchain->images = calloc(count, sizeof *swapchain->images);
    bool ready =
        images && swapchain->images &&
        device->GetSwapchainImagesKHR(device->handle, handle, &count, images) == VK_SUCCESS;
    for (uint32_t i = 0; ready && i < count; i++) {
        swapchain->images[swapchain->image_count++].image = images[i];
        ready = prepare_image(device, info, &swapchain->images[i]);
    }
    free(images);
    return ready;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateSwapchainKHR(VkDevice device_handle,
                                                        const VkSwapchainCreateInfoKHR *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkSwapchainKHR *handle)
{
    const struct device *device = registry_device(device_handle);
    struct swapchain *swapchain = worker_start() ? calloc(1, sizeof *swapchain) : NULL;
    if (!swapchain)
        return device->CreateSwapchainKHR(device_handle, info, allocator, handle);

    VkImageUsageFlags offered = 0;
    const char *obstacle = find_obstacle(device, info, &offered);
    VkSwapchainCreateInfoKHR readable = *info;
    if (!obstacle)
        readable.imageUsage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    if ((offered & PAINTER_USAGE) != PAINTER_USAGE)
        swapchain->toast_obstacle = "its window's images cannot be copied";
    else if (toast_is_enabled())
        readable.imageUsage |= PAINTER_USAGE;
    VkResult result = device->CreateSwapchainKHR(device_handle, &readable, allocator, handle);
    if (result != VK_SUCCESS) {
        free(swapchain);
        return result;
    }

    if (!obstacle && !prepare_images(device, info, *handle, swapchain))
        obstacle = "there is no memory for views of its window's images";
    if (obstacle)
        swapchain->toast_obstacle = obstacle;
    snprintf(swapchain->obstacle, sizeof swapchain->obstacle, "%s", obstacle ? obstacle : "");
    swapchain->window = (struct window){
        .surface = (uint64_t)info->surface,
        .area = (uint64_t)info->imageExtent.width * info->imageExtent.height,
        .created_ns = lookback_now(),
    };
    swapchain->frame = (lookback_vulkan_frame){
        .struct_size = sizeof swapchain->frame,
        .format = info->imageFormat,
        .width = info->imageExtent.width,
        .height = info->imageExtent.height,
        .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .color = color_of_space(info->imageColorSpace),
    };
    focus_note_swapchain();
    registry_add_swapchain(device, *handle, swapchain);
    return VK_SUCCESS;
}

/* What must go before the swapchain does. The game has waited for its own work, but not ours. */
static void release_images(const struct device *device, struct swapchain *swapchain)
{
    registry_remove(&swapchain->entry);
    if (!worker_is_lost_to_fork()) {
        focus_close_window(&swapchain->window);
        if (swapchain->capture_queue)
            capture_wait_idle(device);
        painter_destroy(swapchain->painter);
    }
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        device->DestroyImageView(device->handle, swapchain->images[i].view, NULL);
}

static void free_swapchain(const struct device *device, struct swapchain *swapchain)
{
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        for (int source = 0; source < MAX_SOURCES; source++)
            device->DestroySemaphore(device->handle, swapchain->images[i].captured[source], NULL);
        device->DestroySemaphore(device->handle, swapchain->images[i].erased, NULL);
        device->DestroySemaphore(device->handle, swapchain->images[i].painted, NULL);
    }
    free(swapchain->images);
    free(swapchain);
}

static void free_retired(const struct device *device, VkQueue queue, int64_t before_ns)
{
    for (struct swapchain *retired; (retired = registry_take_retired(device, queue, before_ns));)
        free_swapchain(device, retired);
}

/* Nothing reports when a present has finished waiting on our semaphore, except that a later pass on
 * its queue has finished. This swapchain's passes have, so they free the ones before it. */
static void retire_swapchain(const struct device *device, struct swapchain *swapchain)
{
    free_retired(device, swapchain->capture_queue, swapchain->capture_ns);
    registry_retire(device, swapchain);
}

VKAPI_ATTR void VKAPI_CALL layer_DestroySwapchainKHR(VkDevice device_handle, VkSwapchainKHR handle,
                                                     const VkAllocationCallbacks *allocator)
{
    const struct device *device = registry_device(device_handle);
    struct swapchain *swapchain = handle ? registry_swapchain(device, handle) : NULL;
    if (swapchain)
        release_images(device, swapchain);
    device->DestroySwapchainKHR(device_handle, handle, allocator);
    if (swapchain && swapchain->capture_queue)
        retire_swapchain(device, swapchain);
    else if (swapchain)
        free_swapchain(device, swapchain);
}

void swapchains_forget(const struct device *device)
{
    for (struct swapchain *leaked; (leaked = registry_swapchain(device, VK_NULL_HANDLE));) {
        release_images(device, leaked);
        free_swapchain(device, leaked);
    }
    free_retired(device, VK_NULL_HANDLE, 0);
}
