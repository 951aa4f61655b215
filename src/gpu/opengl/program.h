/* Compiling the embedded GLSL in the context's dialect. */
#ifndef LB_GL_PROGRAM_H
#define LB_GL_PROGRAM_H

#include "gpu/opengl/context.h"

enum { LB_GL_SHADER_PARTS = 10 };

struct lb_gl_shader {
    GLenum stage;
    /* Joined in order, after a #version line and default precisions. Unused ones are null. */
    const char *parts[LB_GL_SHADER_PARTS];
    const char *directives; /* optional: replaces the #version line, and may add extensions */
};

/* Changes no state. Delete `*program` whatever the result. */
lookback_result lb_gl_create_program(const struct lb_gl *gl, const struct lb_gl_shader *shaders,
                                     size_t count, GLuint *program);

#endif
