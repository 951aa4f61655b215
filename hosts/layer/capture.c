#include "layer/capture.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const struct device *device;
    uint32_t family;
    lookback_vulkan *list[MAX_SOURCES];
} active;

/* ---- The library's way down the chain ---- */

/* The loader marks the command buffers that it hands out, and lower layers rely on the mark. Ours
 * do not pass through it. */
static VKAPI_ATTR VkResult VKAPI_CALL allocate_command_buffers(
    VkDevice handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *buffers)
{
    const struct device *device = registry_device(handle);
    VkResult result = device->AllocateCommandBuffers(handle, info, buffers);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++)
        result = device->set_loader_data(handle, buffers[i]);
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle,
                                                                    const char *name)
{
    if (strcmp(name, "vkAllocateCommandBuffers") == 0)
        return (PFN_vkVoidFunction)allocate_command_buffers;
    return registry_device(handle)->GetDeviceProcAddr(handle, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle,
                                                                      const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    return handle ? registry_instance(handle)->GetInstanceProcAddr(handle, name) : NULL;
}

static void lock_encode_queue(void *device)
{
    pthread_mutex_lock(&((struct device *)device)->encode_lock);
}

static void unlock_encode_queue(void *device)
{
    pthread_mutex_unlock(&((struct device *)device)->encode_lock);
}

/* ---- Sources ---- */

static struct device *device_of(struct gpu *gpu)
{
    return (struct device *)((char *)gpu - offsetof(struct device, gpu));
}

lookback_vulkan_options capture_options(struct device *device, uint32_t family)
{
    return (lookback_vulkan_options){
        .struct_size = sizeof(lookback_vulkan_options),
        .queue_family = family,
        .get_instance_proc_addr = get_instance_function,
        .instance = device->instance->handle,
        .physical_device = device->physical,
        .device = device->handle,
        .encode_queue = device->encode_queue,
        .encode_queue_family = device->encode_family,
        .lock_queue = lock_encode_queue,
        .unlock_queue = unlock_encode_queue,
        .user = device,
    };
}

static const char *create_source(struct gpu *gpu, uint32_t family, lookback_recorder *recorder,
                                 void **source)
{
    const lookback_vulkan_options options = capture_options(device_of(gpu), family);
    lookback_vulkan *created = NULL;
    lookback_result result = lookback_vulkan_create(recorder, &options, &created);
    *source = created;
    return result < 0 ? lookback_error_message() : NULL;
}

static void set_sources(struct gpu *gpu, uint32_t family, void *const sources[MAX_SOURCES])
{
    pthread_mutex_lock(&lock);
    /* Once a source is off the list, capture_wait_idle() cannot wait for it. */
    for (int i = 0; i < MAX_SOURCES; i++) {
        bool leaves = active.list[i] != NULL;
        for (int kept = 0; kept < MAX_SOURCES; kept++)
            leaves &= active.list[i] != sources[kept];
        if (leaves)
            lookback_vulkan_wait_idle(active.list[i], IDLE_TIMEOUT_NS);
    }
    active.device = device_of(gpu);
    active.family = family;
    for (int i = 0; i < MAX_SOURCES; i++)
        active.list[i] = sources[i];
    pthread_mutex_unlock(&lock);
}

static void destroy_source(struct gpu *gpu, void *source)
{
    (void)gpu;
    lookback_vulkan_destroy(source);
}

const struct gpu_api capture_api = {create_source, set_sources, destroy_source};

/* ---- Frames ---- */

void capture_wait_idle(const struct device *device)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_SOURCES; i++) {
        if (active.device == device && active.list[i])
            lookback_vulkan_wait_idle(active.list[i], IDLE_TIMEOUT_NS);
    }
    pthread_mutex_unlock(&lock);
}

static void submit_passes(const struct presented *presented, struct waits *waits)
{
    struct swapchain *swapchain = presented->swapchain;
    const struct swapchain_image *image = &swapchain->images[presented->index];
    lookback_vulkan_frame frame = swapchain->frame;
    frame.time_ns = presented->time_ns;
    frame.image = image->image;
    frame.view = image->view;
    frame.image_id = swapchain->window.created_ns + presented->index;

    for (int i = 0; i < MAX_SOURCES; i++) {
        if (!active.list[i])
            continue;
        const lookback_vulkan_queue queue = {
            .struct_size = sizeof queue,
            .queue = presented->queue,
            .wait_count = waits->count,
            .wait = waits->semaphores,
            .signal = image->captured[i],
        };
        lookback_result result = lookback_vulkan_submit(active.list[i], &frame, &queue);
        if (result == LOOKBACK_OK)
            presented_note_pass(presented, &image->captured[i], waits);
        else if (result < 0 && i == 0)
            snprintf(swapchain->obstacle, sizeof swapchain->obstacle, "%s",
                     lookback_error_message());
    }
}

void capture_present(const struct presented *presented, struct waits *waits)
{
    if (waits->count > MAX_WAIT_SEMAPHORES || pthread_mutex_trylock(&lock) != 0)
        return;
    if (active.device == presented->device && active.family == presented->queue_record->family)
        submit_passes(presented, waits);
    pthread_mutex_unlock(&lock);
}
