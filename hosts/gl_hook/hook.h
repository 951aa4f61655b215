/* What the preloaded library tells the agent, which it loads at a process's first swap. */
#ifndef GL_HOOK_HOOK_H
#define GL_HOOK_HOOK_H

#include <stdbool.h>

#define GL_HOOK_SYMBOL "lookback_gl_hook"

enum binding { BINDING_GLX, BINDING_EGL, BINDING_COUNT };

/* The system's libraries for each binding, as a game may have loaded them. */
#define GLX_LIBRARIES "libGLX.so.0", "libGL.so.1"
#define EGL_LIBRARIES "libEGL.so.1"

enum swap_outcome {
    /* Not of the system's current surface, as in a library that translates one OpenGL into another
     * and will swap again. */
    SWAP_PASSED_ON,
    SWAP_SEEN,
    /* Lookback has changed the picture, so all of it is damaged, and `swapped` must follow. */
    SWAP_DRAWN_ON
};

/* Called on the game's threads, just before the driver is. */
struct gl_hook {
    enum swap_outcome (*swap)(enum binding binding, void *display, void *surface);
    void (*destroy_context)(enum binding binding, void *display, void *context);
    void (*close_display)(enum binding binding, void *display);
    /* These two are called afterwards, unless the driver failed. */
    void (*swapped)(enum binding binding, void *display, void *surface);
    void (*created_context)(enum binding binding, void *context);
};

#endif
