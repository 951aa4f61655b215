/* A texture of our own with a framebuffer, to draw or copy into. */
#ifndef LB_GL_TARGET_H
#define LB_GL_TARGET_H

#include "core/settings.h"
#include "gpu/opengl/state.h"

/* The three arguments of glTexImage2D(), which OpenGL ES wants to agree. */
struct lb_gl_format {
    GLenum internal, layout, type;
};

/* All zero is one that has not been used. */
struct lb_gl_target {
    GLuint texture, framebuffer;
    struct lb_size size;
    GLenum internal_format;
};

/* Gives it that size and format. If it lacks them, this binds its framebuffer and its texture. */
lookback_result lb_gl_target_fit(struct lb_gl_target *target, struct lb_gl_state *state,
                                 struct lb_size size, struct lb_gl_format format);
void lb_gl_target_destroy(struct lb_gl_target *target, const struct lb_gl *gl);

#endif
