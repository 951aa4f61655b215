/* What bench-gl measures. A process has one, and calls it from its main thread. */
#ifndef BENCH_GL_RECORDER_H
#define BENCH_GL_RECORDER_H

#include "gl_game.h"
#include "recorder.h"

typedef struct gl_recorder {
    const char *name;
    void (*start)(const gl_game *player, const recorder_settings *settings);
    /* The render thread's part. Returns false if the frame was dropped. */
    bool (*capture)(const gl_game *player);
    /* Waits until all is encoded, writes any output, and returns the GPU's mean time a frame. */
    int64_t (*stop)(void);
} gl_recorder;

extern const gl_recorder gl_lookback_texture, gl_lookback_overlaid, gl_lookback_framebuffer,
    gl_lookback_copying;
/* Like gl_lookback_framebuffer, but it also times the driver's dearer calls, and prints that. */
extern const gl_recorder gl_lookback_itemised;
extern const gl_recorder gl_read_pixels, gl_readback;

#endif
