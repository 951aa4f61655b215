/* The clip overlays that are measured, for a 1920 x 1080 clip. */
#ifndef BENCH_OVERLAY_SCENES_H
#define BENCH_OVERLAY_SCENES_H

#include <lookback/overlay.h>

enum overlay_scene {
    SCENE_NONE,
    SCENE_STILL,    /* a watermark, a line of text and a redaction */
    SCENE_CHANGING, /* the same, with new text in each frame */
    SCENE_MASK,     /* a picture through 11 x 11 turning polygons, over all of the clip */
    SCENE_COUNT
};

extern const char *const scene_names[SCENE_COUNT];

/* Null for SCENE_NONE. It lasts as long as the process. */
lookback_overlay *scene_create(enum overlay_scene scene);
void scene_advance(lookback_overlay *overlay, enum overlay_scene scene, int frame);

#endif
