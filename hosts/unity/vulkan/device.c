#include "unity/vulkan/device.h"
#include "unity/console.h"

struct device vk;

lookback_result device_load(const struct unity_interfaces *interfaces)
{
    vk.unity = interfaces->get_interface(UNITY_VULKAN_V2_GUID);
    if (!vk.unity)
        vk.unity = interfaces->get_interface(UNITY_VULKAN_GUID);
    if (!vk.unity)
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Unity offers plug-ins no Vulkan interface.");
    const struct unity_vulkan_instance instance = vk.unity->instance();
    if (!instance.device || !instance.get_instance_proc_addr)
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Unity does not share its Vulkan device.");
    vk.handle = instance.device;
    vk.queue = instance.queue;
    vk.options = (lookback_vulkan_options){
        .struct_size = sizeof vk.options,
        .queue_family = instance.queue_family,
        .get_instance_proc_addr = instance.get_instance_proc_addr,
        .instance = instance.instance,
        .physical_device = instance.physical_device,
        .device = instance.device,
    };
    bool complete = true;
#define LOAD(name)                                                                                 \
    vk.name = (PFN_vk##name)instance.get_instance_proc_addr(instance.instance, "vk" #name);        \
    complete = complete && vk.name;
    DEVICE_FUNCTIONS(LOAD)
    return complete ? LOOKBACK_OK
                    : FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Unity's Vulkan lacks a core function.");
}

lookback_result device_check(VkResult result, const char *function)
{
    return result < 0 ? FAIL(LOOKBACK_ERROR_GPU, "%s failed with VkResult %d.", function, result)
                      : LOOKBACK_OK;
}
