/* The layer's records of the game's Vulkan objects. A record lives as long as its object, so
 * Vulkan's own rules keep it valid during any call that names the object. Any thread; the lock is
 * held only to walk a list. */
#ifndef LAYER_REGISTRY_H
#define LAYER_REGISTRY_H

#include "agent/gpu.h"
#include "agent/window_choice.h"
#include "layer/spare_queue.h"

#include <lookback/vulkan.h>
#include <pthread.h>
#include <vulkan/vk_layer.h>

/* The first member of each record. */
struct registry_entry {
    const void *owner;
    uint64_t handle;
    struct registry_entry *next;
};

/* The functions in these records lead down the chain of layers. */
struct instance {
    struct registry_entry entry;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkDestroyInstance DestroyInstance;
    PFN_vkGetPhysicalDeviceFormatProperties GetPhysicalDeviceFormatProperties;
    PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties;
    PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties GetPhysicalDeviceQueueFamilyProperties;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR GetPhysicalDeviceSurfaceCapabilitiesKHR;
};

struct device {
    struct registry_entry entry;
    struct gpu gpu;
    VkDevice handle;
    VkPhysicalDevice physical;
    const struct instance *instance;
    VkQueueFlags family_flags[MAX_QUEUE_FAMILIES];
    _Atomic bool has_presented;
    VkQueue encode_queue; /* the layer's own; null if there was none to spare */
    uint32_t encode_family;
    pthread_mutex_t encode_lock; /* for it, since vkDeviceWaitIdle() uses every queue */
    PFN_vkSetDeviceLoaderData set_loader_data;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    PFN_vkDestroyDevice DestroyDevice;
    PFN_vkDeviceWaitIdle DeviceWaitIdle;
    PFN_vkGetDeviceQueue GetDeviceQueue;
    PFN_vkGetDeviceQueue2 GetDeviceQueue2;
    PFN_vkAllocateCommandBuffers AllocateCommandBuffers;
    PFN_vkCreateImageView CreateImageView;
    PFN_vkDestroyImageView DestroyImageView;
    PFN_vkCreateSemaphore CreateSemaphore;
    PFN_vkDestroySemaphore DestroySemaphore;
    PFN_vkCreateSwapchainKHR CreateSwapchainKHR;
    PFN_vkDestroySwapchainKHR DestroySwapchainKHR;
    PFN_vkGetSwapchainImagesKHR GetSwapchainImagesKHR;
    PFN_vkQueuePresentKHR QueuePresentKHR;
};

struct queue {
    struct registry_entry entry;
    uint32_t family;
    VkQueueFlags flags;
};

struct swapchain_image {
    VkImage image;
    VkImageView view;
    /* Signalled by each source's pass. They are per image because only acquiring the image again
     * shows that the present has finished waiting. */
    VkSemaphore captured[MAX_SOURCES];
    VkSemaphore erased, painted; /* likewise, by the toast's passes */
};

struct swapchain {
    struct registry_entry entry;
    struct window window;
    lookback_vulkan_frame frame; /* all but the image and the time */
    char obstacle[256];          /* why it cannot be captured; or empty */
    VkQueue capture_queue;       /* of its latest pass; null if it has had none */
    int64_t capture_ns;
    uint32_t image_count;
    struct swapchain_image *images;
    const char *toast_obstacle; /* why it can show none; or null */
    struct painter *painter;    /* from its first toast on */
};

/* The semaphores that a present waits for. A pass that is put before the present waits for them
 * instead, and leaves its own in their place. */
struct waits {
    uint32_t count;
    const VkSemaphore *semaphores;
};

enum { MAX_WAIT_SEMAPHORES = 64 }; /* of a pass, as in lookback_vulkan_queue */

/* One image of a present. */
struct presented {
    struct device *device;
    VkQueue queue;
    const struct queue *queue_record;
    struct swapchain *swapchain;
    uint32_t index; /* of the image */
    int64_t time_ns;
};

/* Notes a pass that has been submitted before the present, and signals this semaphore. */
static inline void presented_note_pass(const struct presented *presented,
                                       const VkSemaphore *signalled, struct waits *waits)
{
    presented->swapchain->capture_queue = presented->queue;
    presented->swapchain->capture_ns = presented->time_ns;
    *waits = (struct waits){1, signalled};
}

void registry_add_instance(struct instance *instance);
void registry_add_device(struct device *device);
void registry_add_queue(const struct device *device, VkQueue handle, struct queue *queue);
void registry_add_swapchain(const struct device *device, VkSwapchainKHR handle,
                            struct swapchain *swapchain);
void registry_remove(struct registry_entry *entry);

/* These return null for an object without a record. */
struct instance *registry_instance(const void *instance_or_physical_device);
struct device *registry_device(const void *device_or_queue);
/* A null handle finds any of the device's. */
struct queue *registry_queue(const struct device *device, VkQueue handle);
struct swapchain *registry_swapchain(const struct device *device, VkSwapchainKHR handle);

/* A destroyed swapchain's record is retired while a present may be waiting on its semaphores. */
void registry_retire(const struct device *device, struct swapchain *swapchain);
/* Removes and returns one whose last pass was on this queue before this time, or with a null queue
 * any of the device's. Null if there is none. */
struct swapchain *registry_take_retired(const struct device *device, VkQueue queue,
                                        int64_t before_ns);

/* Keeps the registry usable in a child of fork(). Call it before anything else here. */
void registry_init(void);

#endif
