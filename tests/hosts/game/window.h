/* X11 windows that show the fixture through Vulkan. Any failure ends the program. */
#ifndef TESTS_HOSTS_GAME_WINDOW_H
#define TESTS_HOSTS_GAME_WINDOW_H

#include <stdbool.h>
#include <stdint.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_core.h>
#include <vulkan/vulkan_xcb.h>

enum { GAME_BROKE = 99, MAX_IMAGES = 8, MAX_WINDOWS = 4 };

/* An instance with one device. */
typedef struct gpu {
    xcb_connection_t *connection;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
} gpu;

typedef struct window {
    gpu *gpu;
    VkExtent2D size;
    VkSurfaceFormatKHR format;
    int barcode; /* of the next frame */
    bool flash;
    bool is_still;
    bool is_drawn[MAX_IMAGES];
    xcb_window_t id;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkImage images[MAX_IMAGES];
    VkSemaphore acquired, drawn[MAX_IMAGES];
    VkFence idle;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkBuffer staging;
    VkDeviceMemory memory;
    uint8_t *pixels;
} window;

_Noreturn void game_fail(const char *what);

gpu *gpu_open(void);
void gpu_close(gpu *closing);

window *window_open(gpu *owner, VkExtent2D size, VkSurfaceFormatKHR format);
/* Replaces the swapchain after waiting for the game's own commands only, as it may. */
void window_resize(window *resized, VkExtent2D size);
void window_close(window *closing);

/* Draws a frame in each window, all of one device, and presents them in one call. */
void windows_present(window *const *windows, uint32_t count);

#endif
