/* What the game's threads want recorded, for the worker to act on. Any thread; the lock is held
 * only for a few assignments. */
#ifndef AGENT_FOCUS_H
#define AGENT_FOCUS_H

#include "agent/gpu.h"
#include "agent/window_choice.h"
#include "session/size.h"

/* Where the main window is presented. */
struct target {
    struct gpu *gpu; /* null while there is none */
    uint32_t family;
    struct size size;
    int64_t since_ns; /* when any of those last changed; set by focus_set_target() */
};

/* See window_choice.h. */
bool focus_present(struct window *window, int64_t now_ns);
void focus_close_window(const struct window *window);

/* Returns whether that is a change. */
bool focus_set_target(const struct target *target);
struct target focus_get_target(void);
void focus_forget_gpu(const struct gpu *gpu);

/* Whether the layer has seen a Vulkan swapchain in this process. */
void focus_note_swapchain(void);
bool focus_has_seen_swapchain(void);

#endif
