/* Finding out what a host's texture or framebuffer holds, without raising an OpenGL error. */
#ifndef LB_GL_FORMAT_H
#define LB_GL_FORMAT_H

#include "compose/picture.h"
#include "gpu/opengl/target.h"

struct lb_gl_channels {
    GLint type; /* such as GL_UNSIGNED_NORMALIZED */
    GLint blue_bits, alpha_bits;
    bool srgb;
};

/* Of an attachment of the read framebuffer; all zero if there is none. */
struct lb_gl_channels lb_gl_attachment_channels(const struct lb_gl *gl, GLenum attachment);
/* Of the draw framebuffer's first draw buffer, likewise. */
struct lb_gl_channels lb_gl_draw_channels(const struct lb_gl *gl);
/* Of the bound texture, in a context that has `texture_queries`. */
struct lb_gl_channels lb_gl_texture_channels(const struct lb_gl *gl, GLenum target, GLint level);

/* Fails if the capture pass cannot sample such channels. */
lookback_result lb_gl_find_storage(const struct lb_gl *gl, struct lb_gl_channels channels,
                                   enum lb_storage *storage);
/* The format with those channels, since a resolve may not be able to convert. */
struct lb_gl_format lb_gl_format_like(const struct lb_gl *gl, struct lb_gl_channels channels);

#endif
