/* Joins a device's chain of layers, and notes which family each of its queues belongs to. */
#include "agent/recording.h"
#include "agent/worker.h"
#include "layer/capture.h"
#include "layer/hooks.h"
#include "layer/spare_queue.h"
#include "layer/toast.h"

#include <stdio.h>
#include <stdlib.h>

static VkLayerDeviceCreateInfo *find_loader_info(const VkDeviceCreateInfo *info,
                                                 VkLayerFunction function)
{
    VkLayerDeviceCreateInfo *item = (VkLayerDeviceCreateInfo *)info->pNext;
    while (item && (item->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
                    item->function != function))
        item = (VkLayerDeviceCreateInfo *)item->pNext;
    return item;
}

static void load_functions(struct device *device)
{
#define LOAD(name)                                                                                 \
    device->name = (PFN_vk##name)device->GetDeviceProcAddr(device->handle, "vk" #name)
    LOAD(DestroyDevice);
    LOAD(DeviceWaitIdle);
    LOAD(GetDeviceQueue);
    LOAD(GetDeviceQueue2);
    LOAD(AllocateCommandBuffers);
    LOAD(CreateImageView);
    LOAD(DestroyImageView);
    LOAD(CreateSemaphore);
    LOAD(DestroySemaphore);
    LOAD(CreateSwapchainKHR);
    LOAD(DestroySwapchainKHR);
    LOAD(GetSwapchainImagesKHR);
    LOAD(QueuePresentKHR);
#undef LOAD
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDevice(VkPhysicalDevice physical,
                                                  const VkDeviceCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkDevice *handle)
{
    const struct instance *instance = registry_instance(physical);
    VkLayerDeviceCreateInfo *chain = find_loader_info(info, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *loader = find_loader_info(info, VK_LOADER_DATA_CALLBACK);
    if (!instance || !chain || !loader)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink next = *chain->u.pLayerInfo;

    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t family_count = MAX_QUEUE_FAMILIES;
    instance->GetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families);
    struct spare_queue spare;
    VkDevice loader_record = *handle; /* the loader passes it to itself this way */
    chain->u.pLayerInfo = next.pNext;
    const bool has_spare = spare_queue_add(&spare, info, families, family_count) &&
                           create(physical, &spare.info, allocator, handle) == VK_SUCCESS;
    VkResult result = VK_SUCCESS;
    if (!has_spare) {
        /* A failed try has moved the chain on, and may have left anything in the handle. */
        chain->u.pLayerInfo = next.pNext;
        *handle = loader_record;
        result = create(physical, info, allocator, handle);
    }
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }

    VkPhysicalDeviceProperties properties;
    instance->GetPhysicalDeviceProperties(physical, &properties);
    device->gpu.api = &capture_api;
    snprintf(device->gpu.name, sizeof device->gpu.name, "%s", properties.deviceName);
    device->handle = *handle;
    device->physical = physical;
    device->instance = instance;
    for (uint32_t i = 0; i < family_count; i++)
        device->family_flags[i] = families[i].queueFlags;
    device->set_loader_data = loader->u.pfnSetDeviceLoaderData;
    device->GetDeviceProcAddr = next.pfnNextGetDeviceProcAddr;
    load_functions(device);
    pthread_mutex_init(&device->encode_lock, NULL);
    if (has_spare) {
        device->encode_family = spare.family;
        device->GetDeviceQueue(*handle, spare.family, spare.index, &device->encode_queue);
        device->set_loader_data(*handle, device->encode_queue);
    }
    registry_add_device(device);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyDevice(VkDevice handle,
                                               const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct device *device = registry_device(handle);
    if (device->has_presented && !worker_is_lost_to_fork()) {
        recording_release_gpu(&device->gpu);
        toast_forget_device(device);
    }
    swapchains_forget(device);
    for (struct queue *queue; (queue = registry_queue(device, VK_NULL_HANDLE));) {
        registry_remove(&queue->entry);
        free(queue);
    }
    registry_remove(&device->entry);
    device->DestroyDevice(handle, allocator);
    pthread_mutex_destroy(&device->encode_lock);
    free(device);
}

VKAPI_ATTR VkResult VKAPI_CALL layer_DeviceWaitIdle(VkDevice handle)
{
    struct device *device = registry_device(handle);
    pthread_mutex_lock(&device->encode_lock);
    const VkResult result = device->DeviceWaitIdle(handle);
    pthread_mutex_unlock(&device->encode_lock);
    return result;
}

static void note_queue(const struct device *device, VkQueue handle, uint32_t family)
{
    if (!handle || !device->QueuePresentKHR || registry_queue(device, handle))
        return;
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return;
    queue->family = family;
    queue->flags = family < MAX_QUEUE_FAMILIES ? device->family_flags[family] : 0;
    registry_add_queue(device, handle, queue);
}

VKAPI_ATTR void VKAPI_CALL layer_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index,
                                                VkQueue *queue)
{
    const struct device *device = registry_device(handle);
    device->GetDeviceQueue(handle, family, index, queue);
    note_queue(device, *queue, family);
}

VKAPI_ATTR void VKAPI_CALL layer_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                                 VkQueue *queue)
{
    const struct device *device = registry_device(handle);
    device->GetDeviceQueue2(handle, info, queue);
    note_queue(device, *queue, info->queueFamilyIndex);
}
