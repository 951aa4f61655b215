/* The surfaces that one context has swapped most recently. To the agent each is a window of its
 * own, so two contexts that take turns in one window do not make the recorder move back and forth.
 */
#ifndef GL_HOOK_SURFACES_H
#define GL_HOOK_SURFACES_H

#include "agent/window_choice.h"
#include "gl_hook/hook.h"
#include "session/process.h"
#include "session/size.h"

#include <lookback/lookback.h>

enum { MAX_SURFACES = 16 };

struct surface {
    void *handle;
    struct window window;
    struct size size;
    lookback_color color;
    struct size viewport; /* at the time when its size was measured */
    int64_t measured_ns;
    char obstacle[PROBLEM_SIZE]; /* why it cannot be captured at this size; or empty */
};

/* Starts zeroed. */
struct surfaces {
    struct surface list[MAX_SURFACES];
};

/* Returns the up-to-date record of the surface that the current context is about to swap. */
struct surface *surfaces_find(struct surfaces *surfaces, enum binding binding, void *display,
                              void *handle, int64_t now_ns);

/* Tells the agent that none of them will be presented again. */
void surfaces_close(const struct surfaces *surfaces);

#endif
