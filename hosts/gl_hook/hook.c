/* The game's render thread passes through here at every swap. */
#include "gl_hook/hook.h"
#include "agent/focus.h"
#include "agent/problem.h"
#include "agent/recording.h"
#include "agent/worker.h"
#include "gl_hook/driver.h"
#include "gl_hook/sources.h"
#include "gl_hook/toast.h"

#include <string.h>

/* Zink presents each frame again through Vulkan, where it is cheaper to take. */
static bool is_left_to_layer(const struct context *context)
{
    return strncmp(context->gpu.name, "zink", strlen("zink")) == 0 && focus_has_seen_swapchain();
}

/* Returns whether the toast has to do with this swap. */
static bool present(struct context *context, void *display, void *handle)
{
    const int64_t now_ns = lookback_now();
    struct surface *surface =
        surfaces_find(&context->surfaces, context->binding, display, handle, now_ns);
    if (!surface->window.area || !focus_present(&surface->window, now_ns))
        return gl_toast_lingers(context, surface);

    const char *obstacle = context->obstacle[0] ? context->obstacle : surface->obstacle;
    if (!obstacle[0]) {
        if (focus_set_target(&(struct target){.gpu = &context->gpu, .size = surface->size}))
            worker_wake();
        sources_capture(context, surface, now_ns);
    } else {
        problem_set(obstacle);
        worker_wake();
    }
    gl_toast_draw(context, surface, now_ns);
    return gl_toast_lingers(context, surface);
}

static enum swap_outcome swap(enum binding binding, void *display, void *surface)
{
    void *handle = worker_is_lost_to_fork() ? NULL : driver_context_reading(binding, surface);
    struct context *context =
        handle && worker_start() ? context_acquire(binding, display, handle) : NULL;
    if (!context)
        return SWAP_PASSED_ON;
    sources_sweep(context);
    const bool drawn_on = !is_left_to_layer(context) && present(context, display, surface);
    context_release(context);
    return drawn_on ? SWAP_DRAWN_ON : SWAP_SEEN;
}

static void swapped(enum binding binding, void *display, void *surface)
{
    void *handle = driver_context_reading(binding, surface);
    struct context *context = handle ? context_acquire(binding, display, handle) : NULL;
    if (!context)
        return;
    gl_toast_erase(context);
    context_release(context);
}

/* The encoder may be reading memory that goes with the context, so this waits for it. */
static void end_contexts(enum binding binding, void *display, void *handle)
{
    if (worker_is_lost_to_fork())
        return;
    for (struct context *context; (context = context_take(binding, display, handle));) {
        surfaces_close(&context->surfaces);
        recording_release_gpu(&context->gpu);
        /* While a display closes, the game's window may be gone already. */
        const bool is_current = handle && driver_current_context(binding) == handle;
        sources_forget(context, is_current);
        gl_toast_forget(context, is_current);
        context_free(context);
    }
}

static void destroy_context(enum binding binding, void *display, void *context)
{
    if (context)
        end_contexts(binding, display, context);
}

static void close_display(enum binding binding, void *display)
{
    end_contexts(binding, display, NULL);
}

static void created_context(enum binding binding, void *context)
{
    if (!worker_is_lost_to_fork())
        context_note_creation(binding, context);
}

__attribute__((visibility("default"))) const struct gl_hook lookback_gl_hook = {
    swap, destroy_context, close_display, swapped, created_context};
