/* Drawing into your own Vulkan 1.0 rendering, with or without a recorder. It needs no extension and
 * no optional feature.
 *
 * Drawing and copying record into your command buffer, which you submit once, and all of them in
 * order to one queue. Afterwards, bind your graphics pipeline and all its descriptor sets again,
 * and set its push constants and all its dynamic state. `serial` is your number for the frame, and
 * never goes down. One thread at a time may use a compositor. It never waits, and allocates only
 * for a target, an image or an amount of work that is new to it.
 */
#ifndef LOOKBACK_VULKAN_COMPOSITOR_H
#define LOOKBACK_VULKAN_COMPOSITOR_H

#include <lookback/overlay.h>
#include <lookback/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Draws and copies that are not yet reported finished. More give LOOKBACK_ERROR_BUSY. */
#define LOOKBACK_MAX_VULKAN_DRAWS 64

typedef struct lookback_vulkan_compositor lookback_vulkan_compositor;

/* The subpass that you are in. Its first colour attachment is drawn into. */
typedef struct lookback_vulkan_target {
    uint32_t struct_size;
    uint32_t flags; /* lookback_frame_flags */

    /* Null within vkCmdBeginRendering(), which then takes `depth_format` and `stencil_format` and
     * has one colour attachment. */
    VkRenderPass render_pass;
    uint32_t subpass;
    /* How many the subpass has; default 1. Up to 8 if the device has independentBlend enabled. */
    uint32_t color_attachments;
    VkFormat depth_format, stencil_format;

    /* A pipeline is kept for each of the latest targets. They are told apart by their format, their
     * sample count and the fields above. If you destroy a render pass and make one that differs in
     * nothing else, but is not compatible, change `generation`: its handle may be the same. */
    VkFormat format; /* as for lookback_vulkan_frame; VK_FORMAT_UNDEFINED is refused */
    VkSampleCountFlagBits samples; /* default 1 */
    uint32_t generation;
    uint32_t width, height;

    lookback_color color;
    float white_nits; /* HDR: the brightness of the overlay's white; default 203 */

    uint32_t texture_count;
    const lookback_texture *textures; /* readable by fragment shaders */
} lookback_vulkan_target;

/* The first level and layer of a 2D image with optimal tiling. */
typedef struct lookback_vulkan_image {
    VkImage image;
    VkFormat format;               /* as for lookback_vulkan_frame */
    VkSampleCountFlagBits samples; /* default 1 */
    uint32_t width, height;
    VkImageLayout layout; /* which it also has afterwards */
    uint32_t flags;       /* lookback_frame_flags */
} lookback_vulkan_image;

typedef struct lookback_vulkan_copy {
    uint32_t struct_size;
    uint32_t flags; /* LOOKBACK_LAYER_NEAREST or zero */
    /* The source needs VK_IMAGE_USAGE_TRANSFER_SRC_BIT, and the destination
     * VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT. They may be the same image. */
    lookback_vulkan_image source, destination;
    /* The destination's pixels to replace, from the top left of its picture; default all. */
    int32_t x, y;
    uint32_t width, height;
} lookback_vulkan_copy;

/* `queue_family` must support graphics, and the encode queue is not used. Any thread. On failure
 * `*compositor` is null. */
LOOKBACK_API lookback_result lookback_vulkan_compositor_create(
    const lookback_vulkan_options *options, lookback_vulkan_compositor **compositor);

/* The command buffers that you lent must have finished or been discarded. Null is ignored. */
LOOKBACK_API void lookback_vulkan_compositor_destroy(lookback_vulkan_compositor *compositor);

/* Optional: builds the target's pipelines now, so that its first draw does not. */
LOOKBACK_API lookback_result lookback_vulkan_compositor_prepare(
    lookback_vulkan_compositor *compositor, const lookback_vulkan_target *target);

/* Inside your render pass: draws the overlay's layers for the screen, with one draw call and no
 * depth or stencil test. Returns LOOKBACK_SKIPPED, having recorded nothing, if none shows. */
LOOKBACK_API lookback_result lookback_vulkan_compositor_draw(lookback_vulkan_compositor *compositor,
                                                             lookback_overlay *overlay,
                                                             const lookback_vulkan_target *target,
                                                             VkCommandBuffer commands,
                                                             uint64_t serial);

/* Outside a render pass: resolves or copies the source into a private texture, and draws that onto
 * a rectangle of the destination, alpha included, keeping the rest. A UNORM format is taken to hold
 * sRGB, and the others linear light. Lookback records the barriers on both sides. A rectangle that
 * lies outside gives LOOKBACK_SKIPPED. */
LOOKBACK_API lookback_result lookback_vulkan_compositor_copy(lookback_vulkan_compositor *compositor,
                                                             const lookback_vulkan_copy *copy,
                                                             VkCommandBuffer commands,
                                                             uint64_t serial);

/* Reports that the GPU has finished, or will never run, every frame up to `serial`. Any thread;
 * real-time. */
LOOKBACK_API void lookback_vulkan_compositor_finished(lookback_vulkan_compositor *compositor,
                                                      uint64_t serial);

#ifdef __cplusplus
}
#endif

#endif
