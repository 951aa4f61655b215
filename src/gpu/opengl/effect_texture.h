/* The textures of an effect chain: ours and the host's. Both calls bind one to unit 0. */
#ifndef LB_GL_EFFECT_TEXTURE_H
#define LB_GL_EFFECT_TEXTURE_H

#include "compose/effect_chain.h"
#include "gpu/opengl/state.h"

struct lb_gl_effect_texture {
    GLenum target;
    GLuint name;
    GLint level;
};

/* Whether the context has such textures at all. */
lookback_result lb_gl_effect_check_image(const struct lb_gl *gl,
                                         const struct lb_effect_image *image);

/* Delete `texture->name` whatever the result. */
lookback_result lb_gl_effect_texture_create(struct lb_gl_state *state,
                                            const struct lb_effect_image *image,
                                            struct lb_gl_effect_texture *texture);

/* Checks the host's texture for image `index`, as far as the context can describe it. */
lookback_result lb_gl_effect_texture_borrow(struct lb_gl_state *state,
                                            const struct lb_effect_image *image, uint32_t index,
                                            GLuint name, struct lb_gl_effect_texture *texture);

#endif
