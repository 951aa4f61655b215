/* Borrowing the host's OpenGL state. Each function here notes what it replaces, and
 * lb_gl_restore() puts that back, newest first. State that is not needed is never read. */
#ifndef LB_GL_STATE_H
#define LB_GL_STATE_H

#include "gpu/opengl/context.h"
#include "gpu/opengl/subroutines.h"

/* More than the pieces of state that this file knows, each of which is noted at most once. */
enum { LB_GL_MOST_CHANGES = 128, LB_GL_MOST_UNITS = 16, LB_GL_MOST_DRAW_BUFFERS = 8 };

struct lb_gl_state;
struct lb_gl_change;
typedef void lb_gl_undo(struct lb_gl_state *state, const struct lb_gl_change *change);

struct lb_gl_change {
    lb_gl_undo *undo;
    GLenum name;
    union {
        GLint integers[4];
        GLfloat floats[4];
        GLboolean booleans[4];
        struct {
            GLint buffer;
            GLint64 start, size;
        } range;
    };
};

struct lb_gl_state {
    const struct lb_gl *gl;
    size_t count;
    GLenum active_unit; /* known while the host's is noted */
    struct lb_gl_change changes[LB_GL_MOST_CHANGES];
    struct lb_gl_subroutines subroutines;
};

void lb_gl_restore(struct lb_gl_state *state);

/* For blending and the scissor test, this is the first draw buffer's or viewport's. */
void lb_gl_switch(struct lb_gl_state *state, GLenum capability, bool on);

/* `target` is GL_READ_FRAMEBUFFER or GL_DRAW_FRAMEBUFFER. */
void lb_gl_bind_framebuffer(struct lb_gl_state *state, GLenum target, GLuint framebuffer);
/* Chooses the read buffer of the default framebuffer, which must be bound for reading. */
void lb_gl_read_default_from(struct lb_gl_state *state, GLenum buffer);
void lb_gl_bind_buffer(struct lb_gl_state *state, GLenum target, GLuint buffer);
/* To the first index. */
void lb_gl_bind_storage(struct lb_gl_state *state, GLuint buffer);
/* The unit, which is below LB_GL_MOST_UNITS, becomes the active one. */
void lb_gl_bind_texture(struct lb_gl_state *state, GLuint unit, GLenum target, GLuint texture);
void lb_gl_bind_sampler(struct lb_gl_state *state, GLuint unit, GLuint sampler);
void lb_gl_bind_vertex_array(struct lb_gl_state *state, GLuint array);

/* Also pauses transform feedback. It fails if the host's program could not be put back. */
lookback_result lb_gl_use_program(struct lb_gl_state *state, GLuint program);

/* Makes a draw write exactly what its shader gives, into a target of that size. */
void lb_gl_draw_plainly(struct lb_gl_state *state, GLsizei width, GLsizei height);
/* After that, for a framebuffer of the host's: leaves all but its first draw buffer alone. */
lookback_result lb_gl_spare_other_draw_buffers(struct lb_gl_state *state);
/* After that, for a framebuffer of ours: does the same for its other draw buffers. */
void lb_gl_draw_to_all(struct lb_gl_state *state, GLuint count);
/* The first 32 samples that GL_SAMPLE_MASK lets through. */
void lb_gl_mask_samples(struct lb_gl_state *state, GLbitfield mask);
/* After that, blends premultiplied colour over what is there. */
void lb_gl_blend_over(struct lb_gl_state *state);

/* Makes glReadPixels() give unchanged RGBA bytes, in packed rows of an even width. */
void lb_gl_read_plainly(struct lb_gl_state *state);
/* Makes glTexSubImage2D() take unchanged integers from memory, likewise. */
void lb_gl_write_plainly(struct lb_gl_state *state);

#endif
