/* Pictures for layers: premultiplied 8-bit sRGB, with reduced copies made ahead of time. */
#ifndef LB_IMAGE_H
#define LB_IMAGE_H

#include <lookback/overlay.h>

/* Texels are allocated in whole rows of this many, which is how a GPU without buffers holds them.
 */
enum { LB_TEXEL_ROW = 2048, LB_IMAGE_LEVELS = 13 };

struct lb_texels {
    uint64_t id; /* never reused */
    uint32_t width, height;
    uint32_t rows;      /* of LB_TEXEL_ROW */
    uint8_t (*rgba)[4]; /* from the top, with no gaps */
};

/* Each level is half the one before, rounded up, down to one texel. */
struct lookback_image {
    _Atomic unsigned references;
    uint32_t level_count;
    struct lb_texels levels[LB_IMAGE_LEVELS];
};

/* Returns its argument, which may be null. */
lookback_image *lb_image_retain(lookback_image *image);

#endif
