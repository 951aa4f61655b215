/* Pictures as a shader would sample them, top row first, for comparing. */
#ifndef TESTS_OVERLAY_CANVAS_H
#define TESTS_OVERLAY_CANVAS_H

#include "support/clip.h"

typedef struct canvas_pixel {
    double rgba[4];
    bool unsure; /* an edge crosses it, so drivers may differ */
} canvas_pixel;

typedef struct canvas {
    int width, height;
    bool linear; /* its numbers are light, rather than a curve's */
    canvas_pixel pixels[];
} canvas;

/* Black and opaque, for free(). */
canvas *canvas_create(int width, int height, bool linear);
#define canvas_at(picture, x, y) (&(picture)->pixels[(y) * (picture)->width + (x)])
void canvas_fill(canvas *picture, area where, const double rgba[4]);

double linear_to_srgb(double light);

/* Every pixel that is sure is within that many 255ths, as a display would show it. */
void check_canvas(const canvas *actual, const canvas *expected, double tolerance);

/* The same for BT.709 video, in its levels, with chroma sited at the centre. */
void check_frame(const clip_frame *actual, const canvas *expected, double tolerance);

/* What a game has drawn: a grid of cells, each of its own colour, which clears can paint into any
 * target. The numbers are as sampled. */
enum { BACKDROP_COLUMNS = 4, BACKDROP_CELLS = 12 };
typedef struct backdrop_cell {
    area where;
    double rgba[4];
} backdrop_cell;

backdrop_cell backdrop_cell_of(int index, int width, int height, bool translucent);
canvas *backdrop_canvas(int width, int height, bool linear, bool translucent);

#endif
