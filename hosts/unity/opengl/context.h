/* The OpenGL context of Unity's render events, which is not that of its device events. */
#ifndef LOOKBACK_UNITY_OPENGL_CONTEXT_H
#define LOOKBACK_UNITY_OPENGL_CONTEXT_H

#include "unity/plugin.h"

#include <lookback/opengl_compositor.h>

#include <stdbool.h>

/* In an event. The first finds the context, and later ones check that it is current. */
lookback_result context_enter(void);

/* In a device event. Whether OpenGL can be called on our objects. */
bool context_is_current(void);
void context_forget(void);

/* The rest: in the context. */

lookback_opengl_get_proc_fn context_get_proc(void);

/* If not, frames may need a poll to reach the encoder. */
bool context_surely_maps_persistently(void);

/* On OpenGL, a native texture is its name. */
static inline uint32_t context_name_of(const lookback_unity_texture *texture)
{
    return (uint32_t)(uintptr_t)texture->native;
}

/* Finds the texture's target. `what` is its name in a message. */
lookback_result context_check_texture(const lookback_unity_texture *texture, const char *what,
                                      uint32_t *target);

/* Makes a framebuffer of a texture, or with none gives the one that is bound for drawing. Delete it
 * whatever the result: a texture that is attached would outlive its deletion. */
lookback_result context_framebuffer_of(const lookback_unity_texture *texture, const char *what,
                                       uint32_t *framebuffer);
void context_delete_framebuffer(const lookback_unity_texture *texture, uint32_t framebuffer);

#endif
