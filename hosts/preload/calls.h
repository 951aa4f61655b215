/* The calls that the preloaded library watches, and what it does around them. */
#ifndef PRELOAD_CALLS_H
#define PRELOAD_CALLS_H

#include "gl_hook/hook.h"

/* Each takes at most five integers or pointers, and returns at most one. On 64-bit Linux those all
 * travel in the same registers, so one signature serves for all of them. */
#define PARAMETERS void *a, void *b, void *c, void *d, void *e
#define ARGUMENTS a, b, c, d, e
typedef void *any_function(PARAMETERS);
_Static_assert(sizeof(void *) == 8, "the calls have one signature only on 64-bit systems");

enum role { LOOKS_UP, SWAPS, SWAPS_DAMAGE, CREATES_CONTEXT, DESTROYS_CONTEXT, CLOSES_DISPLAY };

/* Those that the system's libraries export, and a game can therefore link to. */
#define EACH_EXPORTED_CALL(X)                                                                      \
    X(glXGetProcAddress, GLX, LOOKS_UP)                                                            \
    X(glXGetProcAddressARB, GLX, LOOKS_UP)                                                         \
    X(glXSwapBuffers, GLX, SWAPS)                                                                  \
    X(glXCreateContext, GLX, CREATES_CONTEXT)                                                      \
    X(glXCreateNewContext, GLX, CREATES_CONTEXT)                                                   \
    X(glXCreateContextAttribsARB, GLX, CREATES_CONTEXT)                                            \
    X(glXDestroyContext, GLX, DESTROYS_CONTEXT)                                                    \
    X(XCloseDisplay, GLX, CLOSES_DISPLAY)                                                          \
    X(eglGetProcAddress, EGL, LOOKS_UP)                                                            \
    X(eglSwapBuffers, EGL, SWAPS)                                                                  \
    X(eglCreateContext, EGL, CREATES_CONTEXT)                                                      \
    X(eglDestroyContext, EGL, DESTROYS_CONTEXT)                                                    \
    X(eglTerminate, EGL, CLOSES_DISPLAY)

#define EACH_CALL(X)                                                                               \
    EACH_EXPORTED_CALL(X)                                                                          \
    X(glXSwapBuffersMscOML, GLX, SWAPS)                                                            \
    X(glXCreateContextWithConfigSGIX, GLX, CREATES_CONTEXT)                                        \
    X(eglSwapBuffersWithDamageKHR, EGL, SWAPS_DAMAGE)                                              \
    X(eglSwapBuffersWithDamageEXT, EGL, SWAPS_DAMAGE)

#define AS_ENUMERATOR(name, binding, role) CALL_##name,
enum call { EACH_CALL(AS_ENUMERATOR) CALL_COUNT };

extern const struct call_info {
    const char *name;
    enum binding binding;
    enum role role;
} calls[CALL_COUNT];

/* CALL_COUNT for any other name. It calls nothing in libc, which may not be ready. */
enum call call_named(const char *name);

/* Calls `next`, and tells the agent what it must know. */
void *call_through(enum call call, any_function *next, PARAMETERS);

#endif
