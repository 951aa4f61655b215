/* Joins an instance's chain of layers. */
#include "layer/hooks.h"

#include <stdlib.h>

static VkLayerInstanceCreateInfo *find_chain(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *item = (VkLayerInstanceCreateInfo *)info->pNext;
    while (item && (item->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
                    item->function != VK_LAYER_LINK_INFO))
        item = (VkLayerInstanceCreateInfo *)item->pNext;
    return item;
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateInstance(const VkInstanceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkInstance *handle)
{
    VkLayerInstanceCreateInfo *chain = find_chain(info);
    if (!chain)
        return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr next = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;

    struct instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result =
        ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }

    instance->handle = *handle;
    instance->GetInstanceProcAddr = next;
#define LOAD(name) instance->name = (PFN_vk##name)next(*handle, "vk" #name)
    LOAD(DestroyInstance);
    LOAD(GetPhysicalDeviceFormatProperties);
    LOAD(GetPhysicalDeviceMemoryProperties);
    LOAD(GetPhysicalDeviceProperties);
    LOAD(GetPhysicalDeviceQueueFamilyProperties);
    LOAD(GetPhysicalDeviceSurfaceCapabilitiesKHR);
#undef LOAD
    registry_add_instance(instance);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyInstance(VkInstance handle,
                                                 const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct instance *instance = registry_instance(handle);
    registry_remove(&instance->entry);
    instance->DestroyInstance(handle, allocator);
    free(instance);
}
