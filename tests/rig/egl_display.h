/* OpenGL with no window system. The benchmarks use it too. */
#ifndef TESTS_RIG_EGL_DISPLAY_H
#define TESTS_RIG_EGL_DISPLAY_H

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdbool.h>

/* The first GPU that opens, if one is wanted, or else Mesa's surfaceless platform. It is
 * initialised, or is EGL_NO_DISPLAY. */
EGLDisplay egl_open_display(bool prefer_gpu);

/* The newest debug context that the driver gives, or EGL_NO_CONTEXT. `profile` is a bit of
 * EGL_CONTEXT_OPENGL_PROFILE_MASK, or zero for OpenGL ES. */
EGLContext egl_create_debug_context(EGLDisplay display, EGLConfig config, EGLContext shared,
                                    EGLint profile);

#endif
