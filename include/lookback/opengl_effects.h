/* Effect chains on OpenGL 3.3 or OpenGL ES 3.0; with several samples, OpenGL ES 3.1. Passes merge
 * on OpenGL ES with GL_EXT_shader_framebuffer_fetch, and otherwise read each other as textures.
 *
 * A chain belongs to the context that was current when it was created, and calls are "in its
 * context", as <lookback/opengl.h> explains, unless they say otherwise. They leave all OpenGL state
 * as they found it, though a query that is running counts their draws.
 */
#ifndef LOOKBACK_OPENGL_EFFECTS_H
#define LOOKBACK_OPENGL_EFFECTS_H

#include <lookback/effects.h>
#include <lookback/opengl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lookback_opengl_effects lookback_opengl_effects;

/* Plans the chain, compiles its shaders and makes its intermediates. The options' flags are not
 * used. On failure `*effects` is null. */
LOOKBACK_API lookback_result lookback_opengl_effects_create(const lookback_opengl_options *options,
                                                            const lookback_effect_chain *chain,
                                                            lookback_opengl_effects **effects);

/* Deletes its OpenGL objects and frees it. Null is ignored. */
LOOKBACK_API void lookback_opengl_effects_destroy(lookback_opengl_effects *effects);

/* Frees it without calling OpenGL, for a context that is gone. Any thread. Null is ignored. */
LOOKBACK_API void lookback_opengl_effects_abandon(lookback_opengl_effects *effects);

/* Set `plan->struct_size` first. Any thread. */
LOOKBACK_API lookback_result lookback_opengl_effects_get_plan(
    const lookback_opengl_effects *effects, lookback_effect_plan *plan);

/* Runs the chain on `lent_count` different textures, from image 1 on, and keeps none of them. Each
 * is the base level of a GL_TEXTURE_2D, or a GL_TEXTURE_2D_MULTISAMPLE with fixed sample locations,
 * as the chain describes it. `run` may be null: whatever OpenGL draws upright needs
 * LOOKBACK_FRAME_BOTTOM_UP there. After an error nothing was drawn. Real-time. */
LOOKBACK_API lookback_result lookback_opengl_effects_run(lookback_opengl_effects *effects,
                                                         const uint32_t *textures, uint32_t count,
                                                         const lookback_effect_run *run);

#ifdef __cplusplus
}
#endif

#endif
