/* Effect chains on Vulkan 1.0, with no extension and no optional feature. Merged passes are the
 * subpasses of one render pass, and read each other through input attachments.
 *
 * A chain is built once, bound to each set of your images, such as one for each swapchain image,
 * and then recorded as often as you like. Its runs share their intermediates, so submit them all to
 * one queue.
 */
#ifndef LOOKBACK_VULKAN_EFFECTS_H
#define LOOKBACK_VULKAN_EFFECTS_H

#include <lookback/effects.h>
#include <lookback/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lookback_vulkan_effects lookback_vulkan_effects;
typedef struct lookback_vulkan_effect_binding lookback_vulkan_effect_binding;

/* The first level and layer of a 2D image with optimal tiling, whose size, format and samples are
 * those that the chain gives it. It needs these usages:
 *  - SAMPLED if a pass reads it, and COLOR_ATTACHMENT if one writes it;
 *  - INPUT_ATTACHMENT if it is both read and written, or if your shader fetches it. */
typedef struct lookback_vulkan_effect_image {
    VkImage image;
    VkImageView view;           /* optional */
    VkImageLayout layout;       /* before a run; may be undefined if it is written first */
    VkImageLayout final_layout; /* after it; default `layout` */
} lookback_vulkan_effect_image;

/* Plans the chain, and builds its pipelines and intermediates. `queue_family` must support
 * graphics. `enabled` may be null: it is the device's enabled features, of which a shader of yours
 * that uses gl_SampleID needs sampleRateShading. Any thread. On failure `*effects` is null. */
LOOKBACK_API lookback_result lookback_vulkan_effects_create(const lookback_vulkan_options *options,
                                                            const VkPhysicalDeviceFeatures *enabled,
                                                            const lookback_effect_chain *chain,
                                                            lookback_vulkan_effects **effects);

/* Unbind its bindings first. Null is ignored. */
LOOKBACK_API void lookback_vulkan_effects_destroy(lookback_vulkan_effects *effects);

/* Set `plan->struct_size` first. Any thread. */
LOOKBACK_API lookback_result lookback_vulkan_effects_get_plan(
    const lookback_vulkan_effects *effects, lookback_effect_plan *plan);

/* Takes `lent_count` different images, from image 1 on, which must live as long as the binding is
 * used. Any thread. On failure `*binding` is null. */
LOOKBACK_API lookback_result lookback_vulkan_effects_bind(
    const lookback_vulkan_effects *effects, const lookback_vulkan_effect_image *images,
    uint32_t count, lookback_vulkan_effect_binding **binding);

/* The command buffers that it was recorded into must have finished or been discarded. Null is
 * ignored. */
LOOKBACK_API void lookback_vulkan_effects_unbind(lookback_vulkan_effect_binding *binding);

/* Outside a render pass: records a run, with the barriers on both sides. `run` may be null.
 * Afterwards, bind your graphics pipeline and all its descriptor sets again, and set its push
 * constants and all its dynamic state. After an error nothing was recorded. Any thread;
 * real-time. */
LOOKBACK_API lookback_result
lookback_vulkan_effects_record(const lookback_vulkan_effect_binding *binding,
                               const lookback_effect_run *run, VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif

#endif
