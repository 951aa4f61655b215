/* Frames from an OpenGL 3.3 or OpenGL ES 3.0 context, or a later one, of any profile. One pass on
 * the GPU scales, letterboxes, flips and converts a framebuffer or a texture into the encoder's
 * input. This header needs no OpenGL header: names and enums are plain uint32_t.
 *
 * A source belongs to the context that was current when it was created. "In its context" marks a
 * call that needs that context current on the calling thread, outside glBegin() and glEnd().
 * Lookback calls OpenGL only during those calls. They leave all OpenGL state as they found it, and
 * never call glGetError().
 *
 * The encoder reads memory that the context has mapped, so destroy or abandon the source before the
 * context goes, or else set LOOKBACK_OPENGL_COPY.
 */
#ifndef LOOKBACK_OPENGL_H
#define LOOKBACK_OPENGL_H

#include <lookback/overlay.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lookback_opengl lookback_opengl;

typedef void (*lookback_opengl_proc)(void);
/* The type of eglGetProcAddress() and glfwGetProcAddress(). */
typedef lookback_opengl_proc (*lookback_opengl_get_proc_fn)(const char *name);

typedef enum lookback_opengl_flags {
    /* Copy each finished frame out of the context's memory, so that the context may be destroyed
     * before the source. The copy is made on your thread, and is 3 MB at 1080p. */
    LOOKBACK_OPENGL_COPY = 1 << 0,
    /* Do not wait for the encoder to open, even if the clip's size is known. Frames are dropped
     * until it has, and a failure goes to the log and to later captures. */
    LOOKBACK_OPENGL_OPEN_IN_BACKGROUND = 1 << 1
} lookback_opengl_flags;

typedef struct lookback_opengl_options {
    uint32_t struct_size;
    uint32_t flags; /* lookback_opengl_flags */
    /* Lookback does not link to OpenGL: every function comes from here, those of OpenGL 1.1
     * included. It is called only during lookback_opengl_create(). */
    lookback_opengl_get_proc_fn get_proc_address;
} lookback_opengl_options;

/* What the frame holds at the time of the call is captured; you may then change or delete it.
 * Lookback finds the format and the sample count itself. The format may be normalised, sRGB or
 * floating-point, but not integer. */
typedef struct lookback_opengl_frame {
    uint32_t struct_size;
    /* lookback_frame_flags. Whatever OpenGL draws upright needs LOOKBACK_FRAME_BOTTOM_UP. */
    uint32_t flags;
    int64_t time_ns;

    /* A framebuffer object, whose read buffer is captured. Zero is the back buffer of the context's
     * read surface, or its only buffer: capture it just before you swap. */
    uint32_t framebuffer;
    /* Or else a texture, whose base level is captured. It spares the GPU a copy. */
    uint32_t texture;
    uint32_t texture_target; /* GL_TEXTURE_2D, the default, or GL_TEXTURE_2D_MULTISAMPLE */
    /* The texture's size, or how much of the framebuffer to take from its origin. */
    uint32_t width, height;

    lookback_color color;
    float white_nits; /* HDR: the brightness of the game's paper white; default 203 */
    float peak_nits;  /* HDR: the brightness that becomes full white; default 1,000 */

    /* For the layers of the recorder's overlay: textures of GL_TEXTURE_2D. */
    const lookback_texture *textures;
    uint32_t texture_count;
    uint32_t reserved; /* zero */
} lookback_opengl_frame;

/* Makes this the recorder's source; a recorder has one at a time. It compiles shaders and, if the
 * clip's size is known, opens the encoder, which can take a second. Otherwise the encoder opens in
 * the background at the first frame. Too old a context gives LOOKBACK_ERROR_UNSUPPORTED, and is
 * left untouched. In its context. On failure `*source` is null. */
LOOKBACK_API lookback_result lookback_opengl_create(lookback_recorder *recorder,
                                                    const lookback_opengl_options *options,
                                                    lookback_opengl **source);

/* Encodes the frames in flight, deletes the source's OpenGL objects and frees it. The ring keeps
 * its footage. In its context. Null is ignored. */
LOOKBACK_API void lookback_opengl_destroy(lookback_opengl *source);

/* Frees the source without calling OpenGL, for a context that is lost or cannot be made current.
 * Its OpenGL objects last as long as the context's share group. Frames known to be finished are
 * encoded, and the rest are dropped. lookback_destroy() does this to a source that it still has.
 * Any thread, with no other call on the source under way. Null is ignored. */
LOOKBACK_API void lookback_opengl_abandon(lookback_opengl *source);

/* Does the waiting part of those two, so that another thread than the context's can do it: encodes
 * the frames known to be finished, and leaves the recorder, which may then be destroyed or take
 * another source. You must still destroy or abandon the source, which is then quick. Any thread,
 * with no other call on the source under way. Null is ignored. */
LOOKBACK_API void lookback_opengl_detach(lookback_opengl *source);

/* Offers a frame; size and format may change at any time. Returns LOOKBACK_OK, LOOKBACK_SKIPPED or
 * an error. Even when it skips the frame, it polls as below with no timeout. In its context;
 * real-time, once the first few frames of a size have made their buffers. */
LOOKBACK_API lookback_result lookback_opengl_capture(lookback_opengl *source,
                                                     const lookback_opengl_frame *frame);

/* Passes the frames that the GPU has finished to the encoder, waiting up to `timeout_ns` for the
 * rest. Returns LOOKBACK_OK once none is left, LOOKBACK_PENDING or an error. Without persistently
 * mapped buffers (OpenGL 4.4, or the buffer_storage extension), or with LOOKBACK_OPENGL_COPY, a
 * frame reaches the encoder in no other way: call this when you stop capturing, before you save. In
 * its context; real-time with a timeout of zero. */
LOOKBACK_API lookback_result lookback_opengl_poll(lookback_opengl *source, int64_t timeout_ns);

#ifdef __cplusplus
}
#endif

#endif
