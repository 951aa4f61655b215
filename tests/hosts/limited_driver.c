/* A Vulkan layer that makes lavapipe look like other drivers. It serves one instance and one
 * device.
 *
 *     DRIVER_LACKS=compute, sampling, copying   hides that
 *     DRIVER_SECOND_QUEUE=works                 offers a second queue, which is really the first
 *     DRIVER_SECOND_QUEUE=refused               offers it, but fails a device that asks for it
 *
 * It takes a swapchain of any colour space, and shows its numbers as they are.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_get_families;
static PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR next_get_capabilities;

static VkDevice device;
static VkQueue real_queue;
static pthread_mutex_t real_queue_lock = PTHREAD_MUTEX_INITIALIZER;
static bool second_queue_asked;
static void *second_queue; /* its handle points here, where the loader keeps its table */
static int second_queue_submissions;

#define NEXT(name) ((PFN_##name)next_instance_function(instance, #name))
#define NEXT_OF_DEVICE(name) ((PFN_##name)next_device_function(device, #name))

static bool lacks(const char *capability)
{
    const char *lacking = getenv("DRIVER_LACKS");
    return lacking && strcmp(lacking, capability) == 0;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *created)
{
    VkLayerInstanceCreateInfo *chain = (VkLayerInstanceCreateInfo *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO)
        chain = (VkLayerInstanceCreateInfo *)chain->pNext;
    next_instance_function = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    VkResult result = NEXT(vkCreateInstance)(info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    instance = *created;
    next_get_families = NEXT(vkGetPhysicalDeviceQueueFamilyProperties);
    next_get_capabilities = NEXT(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *created)
{
    VkLayerDeviceCreateInfo *chain = (VkLayerDeviceCreateInfo *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO)
        chain = (VkLayerDeviceCreateInfo *)chain->pNext;
    next_device_function = chain->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;

    VkDeviceQueueCreateInfo queues = info->pQueueCreateInfos[0];
    const char *offer = getenv("DRIVER_SECOND_QUEUE");
    second_queue_asked = offer && queues.queueCount == 2;
    queues.queueCount -= second_queue_asked;
    VkDeviceCreateInfo real = *info;
    real.pQueueCreateInfos = &queues;
    /* A feature that lavapipe lacks, so that the refusal comes up through the real loader. */
    if (offer && second_queue_asked && strcmp(offer, "refused") == 0) {
        static const VkPhysicalDeviceFeatures impossible = {.sparseResidency16Samples = VK_TRUE};
        real.pEnabledFeatures = &impossible;
    }
    VkResult result = NEXT(vkCreateDevice)(physical, &real, allocator, created);
    if (result != VK_SUCCESS) {
        fprintf(stderr, "second queue: refused\n");
        *created = VK_NULL_HANDLE; /* after a failure it may hold anything */
        return result;
    }
    device = *created;
    NEXT_OF_DEVICE(vkGetDeviceQueue)(device, 0, 0, &real_queue);
    return VK_SUCCESS;
}

static void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    if (index == 1 && second_queue_asked)
        *queue = (VkQueue)&second_queue;
    else
        NEXT_OF_DEVICE(vkGetDeviceQueue)(handle, family, index, queue);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    pthread_mutex_lock(&real_queue_lock);
    if (queue == (VkQueue)&second_queue) {
        if (second_queue != *(void **)device)
            fprintf(stderr, "Validation Error: the second queue lacks the loader's table\n");
        if (++second_queue_submissions == 5)
            fprintf(stderr, "second queue: in use\n");
        queue = real_queue;
    }
    VkResult result = NEXT_OF_DEVICE(vkQueueSubmit)(queue, count, infos, fence);
    pthread_mutex_unlock(&real_queue_lock);
    return result;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    pthread_mutex_lock(&real_queue_lock);
    VkResult result = NEXT_OF_DEVICE(vkQueuePresentKHR)(queue, info);
    pthread_mutex_unlock(&real_queue_lock);
    return result;
}

static VkResult wait_for_queue(VkQueue queue)
{
    pthread_mutex_lock(&real_queue_lock);
    VkResult result =
        NEXT_OF_DEVICE(vkQueueWaitIdle)(queue == (VkQueue)&second_queue ? real_queue : queue);
    pthread_mutex_unlock(&real_queue_lock);
    return result;
}

static void get_families(VkPhysicalDevice physical, uint32_t *count,
                         VkQueueFamilyProperties *families)
{
    next_get_families(physical, count, families);
    for (uint32_t i = 0; families && i < *count && lacks("compute"); i++)
        families[i].queueFlags &= ~(VkQueueFlags)VK_QUEUE_COMPUTE_BIT;
    if (families && *count && getenv("DRIVER_SECOND_QUEUE"))
        families[0].queueCount = 2;
}

static VkResult get_capabilities(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                 VkSurfaceCapabilitiesKHR *capabilities)
{
    VkResult result = next_get_capabilities(physical, surface, capabilities);
    if (lacks("sampling"))
        capabilities->supportedUsageFlags &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_SAMPLED_BIT;
    if (lacks("copying"))
        capabilities->supportedUsageFlags &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return result;
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *created)
{
    VkSwapchainCreateInfoKHR real = *info;
    real.imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
    return NEXT_OF_DEVICE(vkCreateSwapchainKHR)(handle, &real, allocator, created);
}

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
};

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name)
{
    static const struct hook hooks[] = {
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
        {"vkGetDeviceQueue", (PFN_vkVoidFunction)get_queue},
        {"vkCreateSwapchainKHR", (PFN_vkVoidFunction)create_swapchain},
        {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
        {"vkQueuePresentKHR", (PFN_vkVoidFunction)present},
        {"vkQueueWaitIdle", (PFN_vkVoidFunction)wait_for_queue},
    };
    for (size_t i = 0; i < sizeof hooks / sizeof hooks[0]; i++) {
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].function;
    }
    return next_device_function(handle, name);
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name)
{
    static const struct hook hooks[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_function},
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkGetPhysicalDeviceQueueFamilyProperties", (PFN_vkVoidFunction)get_families},
        {"vkGetPhysicalDeviceSurfaceCapabilitiesKHR", (PFN_vkVoidFunction)get_capabilities},
    };
    for (size_t i = 0; i < sizeof hooks / sizeof hooks[0]; i++) {
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].function;
    }
    return next_instance_function ? next_instance_function(handle, name) : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
