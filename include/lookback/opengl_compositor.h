/* Drawing into your own OpenGL 3.3 or OpenGL ES 3.0 rendering, with or without a recorder.
 *
 * A compositor belongs to the context that was current when it was created, and all its calls but
 * lookback_opengl_compositor_abandon() are "in its context", as <lookback/opengl.h> explains. They
 * leave all OpenGL state as they found it, though a query that is running counts their draws.
 */
#ifndef LOOKBACK_OPENGL_COMPOSITOR_H
#define LOOKBACK_OPENGL_COMPOSITOR_H

#include <lookback/opengl.h>
#include <lookback/overlay.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lookback_opengl_compositor lookback_opengl_compositor;

/* The framebuffer that is bound for drawing. Its first draw buffer is drawn into, and Lookback
 * finds the format itself. */
typedef struct lookback_opengl_target {
    uint32_t struct_size;
    /* lookback_frame_flags. Whatever OpenGL draws upright needs LOOKBACK_FRAME_BOTTOM_UP. */
    uint32_t flags;
    uint32_t width, height;

    /* By default, an sRGB format is blended in linear light. */
    lookback_color color;
    float white_nits; /* HDR: the brightness of the overlay's white; default 203 */

    const lookback_texture *textures; /* of GL_TEXTURE_2D, whose base level is shown */
    uint32_t texture_count;
    uint32_t reserved; /* zero */
} lookback_opengl_target;

/* The source's read buffer, or the destination's first draw buffer. */
typedef struct lookback_opengl_image {
    uint32_t framebuffer; /* zero is the window */
    uint32_t width, height;
    uint32_t flags; /* lookback_frame_flags */
} lookback_opengl_image;

typedef struct lookback_opengl_copy {
    uint32_t struct_size;
    uint32_t flags;                            /* LOOKBACK_LAYER_NEAREST or zero */
    lookback_opengl_image source, destination; /* they may be the same */
    /* The destination's pixels to replace, from the top left of its picture; default all. */
    int32_t x, y;
    uint32_t width, height;
} lookback_opengl_copy;

/* Compiles its shaders. The options' flags are not used. On failure `*compositor` is null. */
LOOKBACK_API lookback_result lookback_opengl_compositor_create(
    const lookback_opengl_options *options, lookback_opengl_compositor **compositor);

/* Deletes its OpenGL objects and frees it. Null is ignored. */
LOOKBACK_API void lookback_opengl_compositor_destroy(lookback_opengl_compositor *compositor);

/* Frees it without calling OpenGL, for a context that is gone. Any thread. Null is ignored. */
LOOKBACK_API void lookback_opengl_compositor_abandon(lookback_opengl_compositor *compositor);

/* Draws the overlay's layers for the screen, with one draw call and no depth or stencil test.
 * Returns LOOKBACK_SKIPPED if none shows; if it has none for the screen, without calling OpenGL. */
LOOKBACK_API lookback_result lookback_opengl_compositor_draw(lookback_opengl_compositor *compositor,
                                                             lookback_overlay *overlay,
                                                             const lookback_opengl_target *target);

/* Resolves or copies the source into a private texture, and draws that onto a rectangle of the
 * destination, alpha included, keeping the rest. A normalised format that is not sRGB is taken to
 * hold sRGB, and the others linear light. A rectangle that lies outside gives LOOKBACK_SKIPPED. */
LOOKBACK_API lookback_result lookback_opengl_compositor_copy(lookback_opengl_compositor *compositor,
                                                             const lookback_opengl_copy *copy);

#ifdef __cplusplus
}
#endif

#endif
