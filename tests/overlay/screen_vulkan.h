/* The inside of the Vulkan screen, for the tests of that back end alone. */
#ifndef TESTS_OVERLAY_SCREEN_VULKAN_H
#define TESTS_OVERLAY_SCREEN_VULKAN_H

#include "overlay/screen.h"
#include "rig/vulkan_host.h"

#include <lookback/vulkan_compositor.h>

typedef struct vulkan_surface {
    headless_image image;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
} vulkan_surface;

/* The textures of a scene. */
typedef struct vulkan_loan {
    headless_image images[LOOKBACK_MAX_TEXTURES];
    lookback_texture textures[LOOKBACK_MAX_TEXTURES];
    uint32_t count;
} vulkan_loan;

/* Draws and copies gather in one command buffer, each as a frame, until something needs it run. */
typedef struct vulkan_screen {
    screen base;
    vulkan_host *host;
    lookback_vulkan_compositor *compositor;
    VkCommandBuffer commands; /* null when there are none */
    uint64_t serial;
} vulkan_screen;

/* Takes over the host. `options` may be null. */
vulkan_screen *vulkan_screen_create(vulkan_host *host, const lookback_vulkan_options *options);
VkCommandBuffer vulkan_screen_commands(vulkan_screen *self);
VkCommandBuffer vulkan_screen_begin_pass(vulkan_screen *self, const surface *target);
/* Runs them, waits, and reports their frames finished. */
void vulkan_screen_finish(vulkan_screen *self);

lookback_vulkan_target vulkan_target_of(const surface *target);
lookback_vulkan_image vulkan_image_of(const surface *target);

vulkan_loan vulkan_lend(vulkan_host *host, const scene *built);
void vulkan_take_back(vulkan_host *host, vulkan_loan *loan);

#endif
