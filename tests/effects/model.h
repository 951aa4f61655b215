/* What a chain should give, worked out on the CPU from the words of <lookback/effects.h>: pass by
 * pass, with no merging, rounding to each image's format. */
#ifndef TESTS_EFFECTS_MODEL_H
#define TESTS_EFFECTS_MODEL_H

#include <lookback/effects.h>

#include <stdbool.h>

/* Odd, so that a region's edges fall within pixels and on their centres. */
enum { WIDTH = 45, HEIGHT = 19, PICTURE_BYTES = 4 * WIDTH * HEIGHT };

/* One sample of each pixel, as a shader reads it, in the order of memory. */
typedef struct model_image {
    lookback_effect_image shape;
    double texels[WIDTH * HEIGHT][4];
} model_image;

/* For a pass with a shader: its colour at (x, y) in memory, from the picture in each slot. */
typedef void model_shader(const lookback_effect_pass *pass, const model_image *const *slots, int x,
                          int y, double color[4]);

/* With the chain's defaults filled in. */
lookback_effect_image shape_of(const lookback_effect_chain *chain, uint32_t image);

/* Both for 8-bit formats. */
void picture_from_bytes(model_image *to, lookback_effect_image shape, const uint8_t *bytes);
void picture_to_bytes(const model_image *from, uint8_t *bytes);

/* Clamped to the edge. */
const double *picture_at(const model_image *from, int x, int y);

/* `images` has all the chain's, from image 1 on. */
void model_run(const lookback_effect_chain *chain, bool bottom_up, model_shader *shader,
               model_image *images);

#endif
