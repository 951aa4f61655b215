/* The capture pass. A compute shader writes straight into the surface's buffer; in a context with
 * none, a fragment shader draws the same bytes into a texture, which is read into the buffer. */
#ifndef LB_GL_PASS_H
#define LB_GL_PASS_H

#include "gpu/opengl/buffer.h"
#include "gpu/opengl/overlay.h"
#include "gpu/opengl/target.h"

enum lb_gl_variant {
    LB_GL_PLAIN,
    LB_GL_UNSCALED,
    LB_GL_SCALED,
    /* The rest are only for a recorder with an overlay. With compute shaders, each of those again,
     * around its tiles: */
    LB_GL_AROUND,
    /* The tiles, or else the whole picture with them. These serve any frame. */
    LB_GL_TILES = 2 * LB_GL_AROUND,
    LB_GL_TILES_TEXTURED,
    LB_GL_VARIANTS
};

/* Laid out as `constants` in shaders/opengl/constants.glsl. */
struct lb_gl_constants {
    struct lb_picture picture;
    uint32_t offsets[3], words_across;
    uint32_t pitches[4];
    uint32_t size[4];
};

struct lb_gl_pass {
    struct lb_gl_pass_program {
        GLuint name;
        GLint constants_at, stamp_at;
        bool knows_units;
        GLuint uploaded[sizeof(struct lb_gl_constants) / sizeof(GLuint)];
    } programs[LB_GL_VARIANTS];
    GLuint sampler, no_vertices;
    struct lb_gl_target words;
};

/* Changes no state. Destroy the pass whatever the result. */
lookback_result lb_gl_pass_create(struct lb_gl_pass *pass, const struct lb_gl *gl, bool overlaid);
void lb_gl_pass_destroy(struct lb_gl_pass *pass, const struct lb_gl *gl);

/* The bytes that the surface's buffer needs, the stamp included. Any thread; no OpenGL call. */
size_t lb_gl_pass_buffer_size(const struct lb_gl *gl, const struct lb_surface *surface);

/* Converts the texture on the first unit into the surface's buffer, and then stamps that.
 * `overlay` is bound, or null. */
lookback_result lb_gl_pass_run(struct lb_gl_pass *pass, struct lb_gl_state *state,
                               const struct lb_picture *picture, enum lb_storage storage,
                               const struct lb_gl_overlay *overlay,
                               const struct lb_surface *surface, uint32_t stamp);

#endif
