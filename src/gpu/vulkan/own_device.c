#include "gpu/vulkan/own_device.h"

#include "base/numbers.h"
#include "os/os.h"

#include <string.h>

#define FUNCTION(handles, name)                                                                    \
    ((PFN_vk##name)(handles)->get_instance_proc_addr((handles)->instance, "vk" #name))

enum { MOST_LISTED = 32 };

static lookback_result create_instance(lookback_vulkan_options *handles)
{
    char reason[512];
    const void *symbol =
        lb_load_symbol("libvulkan.so.1", "vkGetInstanceProcAddr", reason, sizeof reason);
    if (!symbol)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Vulkan does not load (%s).", reason);
    memcpy(&handles->get_instance_proc_addr, &symbol, sizeof symbol);
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    const VkResult result = FUNCTION(handles, CreateInstance)(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "No Vulkan driver is installed.");
    LB_TRY(lb_vk_check(result, "vkCreateInstance"));
    handles->instance = instance;
    return LOOKBACK_OK;
}

static bool find_compute_family(const lookback_vulkan_options *handles, VkPhysicalDevice device,
                                uint32_t *family)
{
    VkQueueFamilyProperties families[MOST_LISTED];
    uint32_t count = LB_COUNT(families);
    FUNCTION(handles, GetPhysicalDeviceQueueFamilyProperties)(device, &count, families);
    for (*family = 0; *family < count; ++*family)
        if (families[*family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    return false;
}

static lookback_result choose_device(lookback_vulkan_options *handles)
{
    VkPhysicalDevice devices[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    if (FUNCTION(handles, EnumeratePhysicalDevices)(handles->instance, &count, devices) < 0)
        count = 0;
    int best_rank = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        FUNCTION(handles, GetPhysicalDeviceProperties)(devices[i], &properties);
        const int rank = 1 + (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) +
                         (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
        uint32_t family;
        if (rank > best_rank && find_compute_family(handles, devices[i], &family)) {
            best_rank = rank;
            handles->physical_device = devices[i];
            handles->queue_family = handles->encode_queue_family = family;
        }
    }
    return best_rank ? LOOKBACK_OK
                     : LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "There is no Vulkan device.");
}

static lookback_result set_up(struct lb_vk_own_device *own)
{
    lookback_vulkan_options *handles = &own->handles;
    LB_TRY(choose_device(handles));
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = handles->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    VkDevice device;
    LB_TRY(
        lb_vk_check(FUNCTION(handles, CreateDevice)(handles->physical_device, &info, NULL, &device),
                    "vkCreateDevice"));
    handles->device = device;
    FUNCTION(handles, GetDeviceQueue)(device, handles->queue_family, 0, &handles->encode_queue);
    return lb_vk_load(&own->vk, handles, VK_QUEUE_COMPUTE_BIT);
}

lookback_result lb_vk_own_device_create(struct lb_vk_own_device *own)
{
    *own = (struct lb_vk_own_device){0};
    LB_TRY(create_instance(&own->handles));
    const lookback_result result = set_up(own);
    if (result < 0)
        lb_vk_own_device_destroy(own);
    return result;
}

void lb_vk_own_device_destroy(struct lb_vk_own_device *own)
{
    const lookback_vulkan_options *handles = &own->handles;
    if (handles->device)
        FUNCTION(handles, DestroyDevice)(handles->device, NULL);
    FUNCTION(handles, DestroyInstance)(handles->instance, NULL);
}
