#include "gl_hook/toast.h"
#include "agent/toast.h"
#include "gl_hook/driver.h"

#include <lookback/opengl_compositor.h>
#include <stdlib.h>

/* More buffers than drivers give a window, and than games keep the damage of. */
enum { MAX_AGE = 8 };

enum {
    GL_RGBA8 = 0x8058,
    GL_RGB10_A2 = 0x8059,
    GL_RGBA16F = 0x881A,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_RENDERBUFFER_BINDING = 0x8CA7,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_RENDERBUFFER = 0x8D41,
};

// clang-format off
#define EACH_FUNCTION(X) \
    X(GetIntegerv, uint32_t name, uint32_t *values) \
    X(GenFramebuffers, int32_t count, uint32_t *names) \
    X(GenRenderbuffers, int32_t count, uint32_t *names) \
    X(DeleteFramebuffers, int32_t count, const uint32_t *names) \
    X(DeleteRenderbuffers, int32_t count, const uint32_t *names) \
    X(BindFramebuffer, uint32_t target, uint32_t name) \
    X(BindRenderbuffer, uint32_t target, uint32_t name) \
    X(RenderbufferStorage, uint32_t target, uint32_t format, uint32_t width, uint32_t height) \
    X(FramebufferRenderbuffer, uint32_t target, uint32_t attachment, uint32_t kind, uint32_t name)
// clang-format on

struct functions {
#define DECLARE(name, ...) void (*(name))(__VA_ARGS__);
    EACH_FUNCTION(DECLARE)
#undef DECLARE
};

struct gl_toast {
    lookback_opengl_compositor *compositor; /* null if the context cannot have one */
    struct functions gl;

    /* The surface that it was last drawn on. */
    void *surface;
    struct size window, corner;
    lookback_color color;

    /* The game's latest corner. It suits a back buffer of any age, since the game draws again
     * whatever has changed meanwhile. */
    uint32_t framebuffer, renderbuffer;
    bool has_corner;     /* of the frame that is being swapped */
    uint32_t swaps_left; /* until no buffer can hold a toast */
};

static struct gl_toast *create(const struct context *context)
{
    struct gl_toast *toast = calloc(1, sizeof *toast);
    if (!toast)
        return NULL;
    const lookback_opengl_options options = {
        .struct_size = sizeof options,
        .get_proc_address = driver_get_proc(context->binding),
    };
    const lookback_result result = lookback_opengl_compositor_create(&options, &toast->compositor);
    if (result == LOOKBACK_ERROR_BUSY) { /* the next frame tries again */
        free(toast);
        return NULL;
    }
    if (result < 0) {
        toast_give_up(lookback_error_message());
        return toast;
    }

    /* A context that the compositor takes has all of these. */
#define LOAD(name, ...)                                                                            \
    toast->gl.name = (void (*)(__VA_ARGS__))options.get_proc_address("gl" #name);
    EACH_FUNCTION(LOAD)
#undef LOAD
    toast->gl.GenFramebuffers(1, &toast->framebuffer);
    toast->gl.GenRenderbuffers(1, &toast->renderbuffer);
    return toast;
}

/* A window has a colour space of its own only with such a format, so the context can draw to it. */
static uint32_t format_for(lookback_color color)
{
    if (color == LOOKBACK_COLOR_DEFAULT)
        return GL_RGBA8;
    return color == LOOKBACK_COLOR_PQ ? GL_RGB10_A2 : GL_RGBA16F;
}

/* It changes the framebuffer that is bound for drawing. */
static void move_to(struct gl_toast *toast, const struct surface *surface)
{
    const struct size corner = toast_corner(surface->size);
    toast->window = surface->size;
    if (toast->surface == surface->handle && size_equals(toast->corner, corner) &&
        toast->color == surface->color)
        return;
    toast->surface = surface->handle;
    toast->corner = corner;
    toast->color = surface->color;
    toast->swaps_left = 0;

    const struct functions *gl = &toast->gl;
    uint32_t games_renderbuffer = 0;
    gl->GetIntegerv(GL_RENDERBUFFER_BINDING, &games_renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, toast->renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, format_for(toast->color), corner.width, corner.height);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, toast->framebuffer);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                toast->renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, games_renderbuffer);
}

/* The corner lies at OpenGL's origin, so it is all of a smaller image in the same framebuffer. */
static lookback_result copy_corner(const struct gl_toast *toast, uint32_t from, uint32_t to)
{
    const lookback_opengl_copy copy = {
        .struct_size = sizeof copy,
        .flags = LOOKBACK_LAYER_NEAREST,
        .source = {from, toast->corner.width, toast->corner.height, LOOKBACK_FRAME_BOTTOM_UP},
        .destination = {to, toast->corner.width, toast->corner.height, LOOKBACK_FRAME_BOTTOM_UP},
    };
    return lookback_opengl_compositor_copy(toast->compositor, &copy);
}

static lookback_result cover(struct gl_toast *toast, int64_t now_ns)
{
    const lookback_result result = copy_corner(toast, 0, toast->framebuffer);
    toast->has_corner = result == LOOKBACK_OK;
    if (!toast->has_corner || !toast_is_due(now_ns))
        return result;
    toast->swaps_left = MAX_AGE;
    const lookback_opengl_target target = {
        .struct_size = sizeof target,
        .flags = LOOKBACK_FRAME_BOTTOM_UP,
        .width = toast->window.width,
        .height = toast->window.height,
        .color = toast->color,
    };
    return lookback_opengl_compositor_draw(toast->compositor, toast_show(toast->window, now_ns),
                                           &target);
}

void gl_toast_draw(struct context *context, const struct surface *surface, int64_t now_ns)
{
    if (!(toast_is_due(now_ns) || gl_toast_lingers(context, surface)) ||
        !driver_draws_to(context->binding, surface->handle))
        return;
    if (!context->toast)
        context->toast = create(context);
    struct gl_toast *toast = context->toast;
    if (!toast || !toast->compositor)
        return;

    uint32_t games_framebuffer = 0;
    toast->gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &games_framebuffer);
    move_to(toast, surface);
    toast->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (cover(toast, now_ns) < 0)
        toast_give_up(lookback_error_message());
    toast->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, games_framebuffer);
}

bool gl_toast_lingers(const struct context *context, const struct surface *surface)
{
    const struct gl_toast *toast = context->toast;
    return toast && toast->swaps_left && toast->surface == surface->handle;
}

void gl_toast_erase(struct context *context)
{
    struct gl_toast *toast = context->toast;
    if (!toast || !toast->swaps_left)
        return;
    if (toast->has_corner && copy_corner(toast, toast->framebuffer, 0) < 0)
        toast_give_up(lookback_error_message());
    toast->has_corner = false;
    toast->swaps_left--;
}

void gl_toast_forget(struct context *context, bool is_current)
{
    struct gl_toast *toast = context->toast;
    if (toast && toast->compositor && is_current) {
        toast->gl.DeleteFramebuffers(1, &toast->framebuffer);
        toast->gl.DeleteRenderbuffers(1, &toast->renderbuffer);
        lookback_opengl_compositor_destroy(toast->compositor);
    } else if (toast) {
        lookback_opengl_compositor_abandon(toast->compositor);
    }
    free(toast);
    context->toast = NULL;
}
