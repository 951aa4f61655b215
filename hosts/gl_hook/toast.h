/* The toast in an OpenGL window. It is drawn after the capture, and what it covers is put back
 * after the swap, so a game that keeps its back buffer's contents never finds it there. All of
 * these but the last are called in the context. */
#ifndef GL_HOOK_TOAST_H
#define GL_HOOK_TOAST_H

#include "gl_hook/contexts.h"

/* Before a swap of the main window. It does nothing unless a toast is due or lingers. */
void gl_toast_draw(struct context *context, const struct surface *surface, int64_t now_ns);

/* Whether any of the surface's buffers, or the screen, may still hold a toast. */
bool gl_toast_lingers(const struct context *context, const struct surface *surface);

/* After each swap for which it lingered. */
void gl_toast_erase(struct context *context);

/* For a context that is ending, and need not be current. */
void gl_toast_forget(struct context *context, bool is_current);

#endif
