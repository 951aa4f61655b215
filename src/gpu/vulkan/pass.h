/* The capture pass: its pipelines, and the commands that run it. */
#ifndef LB_VULKAN_PASS_H
#define LB_VULKAN_PASS_H

#include "core/video.h"
#include "gpu/vulkan/frame.h"
#include "gpu/vulkan/stopwatch.h"

/* All are built at the start, so that a change of format never compiles on the game's thread. */
enum lb_pass_variant {
    LB_PASS_PLAIN,
    LB_PASS_UNSCALED,
    LB_PASS_SCALED,
    LB_PASS_MULTISAMPLED_UNSCALED,
    LB_PASS_MULTISAMPLED_SCALED,
    /* The rest are only for a recorder with an overlay. Each of those again, around its tiles: */
    LB_PASS_AROUND,
    /* And the tiles. These serve a frame of any size and colour. */
    LB_PASS_TILES = 2 * LB_PASS_AROUND,
    LB_PASS_TILES_MULTISAMPLED,
    LB_PASS_TILES_MULTISAMPLED_TEXTURED,
    LB_PASS_VARIANTS
};

/* A binding is what one recording of the pass keeps to itself. */
enum { LB_PASS_BINDINGS = 9 * LB_SLOT_COUNT };

struct lb_vk_pass {
    bool overlaid;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipelines[LB_PASS_VARIANTS];
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet sets[LB_PASS_BINDINGS];
    struct lb_vk_stopwatch stopwatch; /* two marks for each binding */
};

/* Starts from a zeroed pass. Destroy it whatever the result. */
lookback_result lb_vk_pass_create(struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                                  bool overlaid);
void lb_vk_pass_destroy(struct lb_vk_pass *pass, const struct lb_vk_device *vk);

/* The frame has a view. The binding's earlier commands have finished. */
void lb_vk_pass_record(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                       VkCommandBuffer commands, unsigned binding, const struct lb_vk_frame *frame,
                       const struct lb_surface *surface);

/* The GPU time of the binding's finished commands; zero if it is not known. */
int64_t lb_vk_pass_time_ns(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                           unsigned binding);

#endif
