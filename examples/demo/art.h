/* The demo's images, which are computed so that it needs no files. A game would call
 * lookback_image_load(). */
#ifndef DEMO_ART_H
#define DEMO_ART_H

#include <lookback/overlay.h>

typedef enum art {
    ART_LOGO,    /* an arrow that turns back, on nothing */
    ART_MEDAL,   /* the normals of a medal with rings */
    ART_RAINBOW, /* what shows through the mask */
    ART_COUNT
} art;

lookback_result art_create(art which, lookback_image **image);

#endif
