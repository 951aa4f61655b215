/* What the demo draws over its scene of 1280 x 720, free of any graphics API. */
#ifndef DEMO_LAYERS_H
#define DEMO_LAYERS_H

#include "demo/art.h"

/* The picture in the picture, around which the layers draw a frame. */
enum { INSET_X = 902, INSET_Y = 26, INSET_WIDTH = 352, INSET_HEIGHT = 198 };
/* The texture that `hud` shows the middle of. */
enum { GRADED_WIDTH = 384, GRADED_HEIGHT = 216 };

typedef struct layers {
    /* Drawn before the capture, and so part of the game's picture. */
    lookback_overlay *hud;
    /* The recorder's, which is drawn on the screen after the capture. */
    lookback_overlay *overlay;
    lookback_image *images[ART_COUNT];
    uint32_t light;
} layers;

/* Call layers_destroy() whatever this returns. */
lookback_result layers_create(layers *drawn);
/* Sets the layers and the light for a frame. */
lookback_result layers_move(layers *drawn, double seconds, uint64_t frame);
void layers_destroy(layers *drawn);

#endif
