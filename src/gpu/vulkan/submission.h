/* Command buffers for a lent queue. Recording costs the game's thread several times more than
 * submitting, so those of a named image are kept and submitted again. */
#ifndef LB_VULKAN_SUBMISSION_H
#define LB_VULKAN_SUBMISSION_H

#include "gpu/vulkan/pass.h"

struct lb_vk_submission {
    VkCommandPool pool; /* its own, so that the video thread can reset it */
    VkCommandBuffer commands;
    lookback_vulkan_frame frame; /* that they capture */
    uint64_t surface_id;         /* zero if there are none */
    uint64_t overlay_key[3];     /* its two buffers and its tiles; zero if it has none */
    uint64_t last_use;
};

/* Entry N uses the pass's binding N. The capturing thread's. */
struct lb_vk_submissions {
    struct lb_vk_submission entries[LB_PASS_BINDINGS];
    uint64_t uses;
};

/* Starts from zeroed submissions. Destroy them whatever the result. */
lookback_result lb_vk_submissions_create(struct lb_vk_submissions *all,
                                         const struct lb_vk_device *vk);
void lb_vk_submissions_destroy(struct lb_vk_submissions *all, const struct lb_vk_device *vk);

/* Finds or records the commands for a capture. The frame has a view. */
lookback_result lb_vk_submissions_prepare(struct lb_vk_submissions *all,
                                          const struct lb_vk_device *vk,
                                          const struct lb_vk_pass *pass,
                                          const struct lb_vk_frame *frame,
                                          const struct lb_capture *capture, unsigned *index);

/* The entry's commands have finished, or were never submitted. By the thread that has the slot. */
lookback_result lb_vk_submissions_retire(const struct lb_vk_submissions *all,
                                         const struct lb_vk_device *vk, unsigned entry);

#endif
