#include "hosts/game/window.h"
#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) ((call) >= VK_SUCCESS ? (void)0 : game_fail(#call))

_Noreturn void game_fail(const char *what)
{
    fprintf(stderr, "fixture-game: failed: %s\n", what);
    _exit(GAME_BROKE);
}

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        game_fail("calloc");
    return memory;
}

gpu *gpu_open(void)
{
    gpu *opened = allocate(sizeof *opened);
    opened->connection = xcb_connect(NULL, NULL);
    if (xcb_connection_has_error(opened->connection))
        game_fail("xcb_connect");

    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = (const char *[]){"VK_KHR_surface", "VK_KHR_xcb_surface"},
    };
    MUST(vkCreateInstance(&instance, NULL, &opened->instance));
    MUST(vkEnumeratePhysicalDevices(opened->instance, &(uint32_t){1}, &opened->physical));
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){"VK_KHR_swapchain"},
    };
    MUST(vkCreateDevice(opened->physical, &device, NULL, &opened->device));
    vkGetDeviceQueue(opened->device, 0, 0, &opened->queue);
    return opened;
}

void gpu_close(gpu *closing)
{
    vkDestroyDevice(closing->device, NULL);
    vkDestroyInstance(closing->instance, NULL);
    xcb_disconnect(closing->connection);
    free(closing);
}

static void create_staging(window *owner)
{
    VkDevice device = owner->gpu->device;
    const VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (VkDeviceSize)owner->size.width * owner->size.height * 4,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
    };
    MUST(vkCreateBuffer(device, &buffer, NULL, &owner->staging));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, owner->staging, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(owner->gpu->physical, &offered);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
           !(offered.memoryTypes[memory.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        memory.memoryTypeIndex++;
    MUST(vkAllocateMemory(device, &memory, NULL, &owner->memory));
    MUST(vkBindBufferMemory(device, owner->staging, owner->memory, 0));
    MUST(vkMapMemory(device, owner->memory, 0, VK_WHOLE_SIZE, 0, (void **)&owner->pixels));
}

static void destroy_staging(window *owner)
{
    vkDestroyBuffer(owner->gpu->device, owner->staging, NULL);
    vkFreeMemory(owner->gpu->device, owner->memory, NULL);
}

void window_resize(window *resized, VkExtent2D size)
{
    const gpu *owner = resized->gpu;
    MUST(vkWaitForFences(owner->device, 1, &resized->idle, VK_TRUE, UINT64_MAX));
    resized->size = size;
    xcb_configure_window(owner->connection, resized->id,
                         XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                         (const uint32_t[]){size.width, size.height});
    VkSurfaceCapabilitiesKHR surface;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(owner->physical, resized->surface, &surface));
    const VkSwapchainCreateInfoKHR swapchain = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = resized->surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = resized->format.format,
        .imageColorSpace = resized->format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = resized->swapchain,
    };
    MUST(vkCreateSwapchainKHR(owner->device, &swapchain, NULL, &resized->swapchain));
    vkDestroySwapchainKHR(owner->device, swapchain.oldSwapchain, NULL);

    uint32_t count = 0;
    MUST(vkGetSwapchainImagesKHR(owner->device, resized->swapchain, &count, NULL));
    if (count > MAX_IMAGES)
        game_fail("too many images");
    MUST(vkGetSwapchainImagesKHR(owner->device, resized->swapchain, &count, resized->images));
    memset(resized->is_drawn, 0, sizeof resized->is_drawn);
    destroy_staging(resized);
    create_staging(resized);
}

static void create_frame_objects(window *owner)
{
    VkDevice device = owner->gpu->device;
    const VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    MUST(vkCreateSemaphore(device, &semaphore, NULL, &owner->acquired));
    for (int i = 0; i < MAX_IMAGES; i++)
        MUST(vkCreateSemaphore(device, &semaphore, NULL, &owner->drawn[i]));
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                                     VK_FENCE_CREATE_SIGNALED_BIT};
    MUST(vkCreateFence(device, &fence, NULL, &owner->idle));
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    MUST(vkCreateCommandPool(device, &pool, NULL, &owner->pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = owner->pool,
        .commandBufferCount = 1,
    };
    MUST(vkAllocateCommandBuffers(device, &commands, &owner->commands));
}

window *window_open(gpu *owner, VkExtent2D size, VkSurfaceFormatKHR format)
{
    window *opened = allocate(sizeof *opened);
    *opened = (window){.gpu = owner, .format = format, .id = xcb_generate_id(owner->connection)};
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(owner->connection)).data;
    xcb_create_window(owner->connection, XCB_COPY_FROM_PARENT, opened->id, screen->root, 0, 0, 1, 1,
                      0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(owner->connection, opened->id);
    const VkXcbSurfaceCreateInfoKHR surface = {
        .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
        .connection = owner->connection,
        .window = opened->id,
    };
    MUST(vkCreateXcbSurfaceKHR(owner->instance, &surface, NULL, &opened->surface));
    create_frame_objects(opened);
    window_resize(opened, size);
    return opened;
}

void window_close(window *closing)
{
    const gpu *owner = closing->gpu;
    MUST(vkQueueWaitIdle(owner->queue));
    vkDestroySwapchainKHR(owner->device, closing->swapchain, NULL);
    vkDestroySurfaceKHR(owner->instance, closing->surface, NULL);
    xcb_destroy_window(owner->connection, closing->id);
    destroy_staging(closing);
    vkDestroyCommandPool(owner->device, closing->pool, NULL);
    vkDestroyFence(owner->device, closing->idle, NULL);
    vkDestroySemaphore(owner->device, closing->acquired, NULL);
    for (int i = 0; i < MAX_IMAGES; i++)
        vkDestroySemaphore(owner->device, closing->drawn[i], NULL);
    free(closing);
}

static void draw_bgra(window *target)
{
    fixture_draw(target->pixels, (int)target->size.width, (int)target->size.height,
                 target->barcode++, target->flash);
    uint8_t *end = target->pixels + (size_t)target->size.width * target->size.height * 4;
    for (uint8_t *pixel = target->pixels; pixel < end; pixel += 4) {
        uint8_t red = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = red;
    }
}

static void record_upload(const window *target, VkImage image)
{
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    MUST(vkResetCommandPool(target->gpu->device, target->pool, 0));
    MUST(vkBeginCommandBuffer(target->commands, &begin));
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    vkCmdPipelineBarrier(target->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    const VkBufferImageCopy copy = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {target->size.width, target->size.height, 1},
    };
    vkCmdCopyBufferToImage(target->commands, target->staging, image, barrier.newLayout, 1, &copy);
    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vkCmdPipelineBarrier(target->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    MUST(vkEndCommandBuffer(target->commands));
}

/* Returns the index of the image. */
static uint32_t draw_frame(window *target)
{
    const gpu *owner = target->gpu;
    MUST(vkWaitForFences(owner->device, 1, &target->idle, VK_TRUE, UINT64_MAX));
    MUST(vkResetFences(owner->device, 1, &target->idle));
    uint32_t index = 0;
    MUST(vkAcquireNextImageKHR(owner->device, target->swapchain, UINT64_MAX, target->acquired,
                               VK_NULL_HANDLE, &index));
    const bool draws = !target->is_still || !target->is_drawn[index];
    if (draws) {
        draw_bgra(target);
        record_upload(target, target->images[index]);
    }
    target->is_drawn[index] = true;
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &target->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
        .commandBufferCount = draws,
        .pCommandBuffers = &target->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &target->drawn[index],
    };
    MUST(vkQueueSubmit(owner->queue, 1, &submit, target->idle));
    return index;
}

void windows_present(window *const *windows, uint32_t count)
{
    VkSwapchainKHR swapchains[MAX_WINDOWS];
    VkSemaphore drawn[MAX_WINDOWS];
    uint32_t indices[MAX_WINDOWS];
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = draw_frame(windows[i]);
        swapchains[i] = windows[i]->swapchain;
        drawn[i] = windows[i]->drawn[indices[i]];
    }
    const VkPresentInfoKHR present = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = count,
        .pWaitSemaphores = drawn,
        .swapchainCount = count,
        .pSwapchains = swapchains,
        .pImageIndices = indices,
    };
    MUST(vkQueuePresentKHR(windows[0]->gpu->queue, &present));
}
