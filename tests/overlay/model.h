/* What the words of <lookback/overlay.h> say that a scene looks like. It shares nothing with the
 * library: it asks of each pixel where in each layer it lies. It has no text and no redaction. */
#ifndef TESTS_OVERLAY_MODEL_H
#define TESTS_OVERLAY_MODEL_H

#include "overlay/canvas.h"
#include "overlay/scene.h"

typedef struct view {
    bool clip; /* rather than the screen */
    bool without_textures;
    area frame;                      /* default: the whole canvas */
    int source_width, source_height; /* default: the frame's */
    lookback_color color;            /* matters only for HDR */
    double white_nits;
} view;

void model_draw(canvas *target, const scene *built, view seen);

/* Replaces `where`, which may stick out, with all of `source`. */
void model_copy(canvas *target, const canvas *source, area where, bool nearest);

#endif
