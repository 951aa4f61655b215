/* A draw list and its images in integer textures, for the capture pass and for the compositor. They
 * take the texture units after the first. */
#ifndef LB_GL_OVERLAY_H
#define LB_GL_OVERLAY_H

#include "compose/heap.h"
#include "gpu/opengl/state.h"

/* All zero is one that has not been used. */
struct lb_gl_overlay {
    struct lb_draw_list list;
    struct lb_heap heap;
    GLuint cells, texels, sampler;
    size_t cell_rows;
};

/* Uploads what has changed, and binds it with the view's textures. Returns LOOKBACK_SKIPPED, having
 * called no OpenGL, if nothing shows. */
lookback_result lb_gl_overlay_bind(struct lb_gl_overlay *overlay, struct lb_gl_state *state,
                                   const struct lb_scene *scene, const struct lb_view *view);

/* Tells the program in use which units those are. Once is enough. */
void lb_gl_overlay_name_units(const struct lb_gl *gl, GLuint program);

/* With no `gl`, this frees only its memory. */
void lb_gl_overlay_destroy(struct lb_gl_overlay *overlay, const struct lb_gl *gl);

#endif
