/* Turns the host's frame into a texture that the capture pass can sample. A plain texture is used
 * as it is; a framebuffer or a multisampled texture is copied into one of ours. */
#ifndef LB_GL_FRAME_H
#define LB_GL_FRAME_H

#include "gpu/opengl/format.h"

/* All zero is one that has not been used. */
struct lb_gl_input {
    struct lb_gl_target copy;
    GLuint holder; /* a framebuffer, with the host's texture attached during a capture */
};

/* Copies and checks the frame, with no OpenGL call. */
lookback_result lb_gl_read_frame(lookback_opengl_frame *frame, const lookback_opengl_frame *given,
                                 const struct lb_gl *gl);

/* That the name is zero or a framebuffer's, and that the one bound to `target` can be used. */
lookback_result lb_gl_check_framebuffer(const struct lb_gl *gl, GLuint framebuffer);
lookback_result lb_gl_check_complete(const struct lb_gl *gl, GLenum target);

/* Leaves the texture bound to the first unit. */
lookback_result lb_gl_input_bind(struct lb_gl_input *input, struct lb_gl_state *state,
                                 const lookback_opengl_frame *frame, enum lb_storage *storage);
void lb_gl_input_destroy(struct lb_gl_input *input, const struct lb_gl *gl);

#endif
