/* The game's own GLX and EGL, behind one set of functions. Lookback links to neither. Any thread.
 */
#ifndef GL_HOOK_DRIVER_H
#define GL_HOOK_DRIVER_H

#include "gl_hook/hook.h"
#include "session/size.h"

#include <lookback/opengl.h>

/* The calling thread's context, if it reads from this surface. Otherwise null. */
void *driver_context_reading(enum binding binding, void *surface);

/* The rest may be called only once that has found a context. */
void *driver_current_context(enum binding binding);
lookback_opengl_get_proc_fn driver_get_proc(enum binding binding);

/* These two may ask the display server, and wait for its answer. */
struct size driver_surface_size(enum binding binding, void *display, void *surface);
lookback_color driver_surface_color(enum binding binding, void *display, void *surface);

/* Whether the current context draws to the surface too. */
bool driver_draws_to(enum binding binding, void *surface);

/* Of the current context. */
const char *driver_renderer(enum binding binding);
struct size driver_viewport(enum binding binding);

#endif
