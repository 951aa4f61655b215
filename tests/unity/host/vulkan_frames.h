/* Unity's Vulkan device: its command buffers, its render pass and its frames in flight. Only the
 * render thread uses them, or a thread for which that one waits. */
#ifndef TESTS_UNITY_HOST_VULKAN_FRAMES_H
#define TESTS_UNITY_HOST_VULKAN_FRAMES_H

#include "device.h"
#include "headless/headless.h"

typedef struct vulkan_frames {
    headless gpu;
    VkCommandBuffer commands; /* being recorded */
    uint64_t current, safe;   /* frame numbers */
    texture *target;
    bool inside_pass; /* the target's */
} vulkan_frames;

extern vulkan_frames frames;

bool frames_open(uint32_t flags);
void frames_close(void);
/* Notes a failure among the broken rules. */
bool frames_check(bool succeeded);

void frames_enter_pass(void);
void frames_leave_pass(void);

/* Submits what is recorded, within the same frame. */
void frames_flush(void);
/* Drops it instead. */
void frames_discard(void);
/* The frames that a slow GPU has not started go to the real queue. */
void frames_release(void);
/* Flushes and waits for the GPU. The safe frame number stays as it is. */
void frames_finish(void);
void frames_end(void);

/* Whether it is one of Unity's. Any thread. */
bool frames_own(VkCommandBuffer commands);

#endif
