/* An image's pixels cannot be read back, so this sees them as the library's own files hand them to
 * lookback_image_create(). It needs the static library and --wrap. */
#ifndef TESTS_OVERLAY_MADE_PIXELS_H
#define TESTS_OVERLAY_MADE_PIXELS_H

#include "rig/results.h"
#include "support/test.h"

#include <lookback/overlay.h>

typedef struct made_pixels {
    int width, height;
    uint8_t rgba[]; /* top row first, with alpha not premultiplied */
} made_pixels;

/* Releases the latest image that was made, and returns its pixels, for free(). */
made_pixels *take_pixels(lookback_image *image);

#endif
