/* Japanese in the font Misaki, whose glyphs are grids of 8 x 8 dots, so every pixel is known. */
#ifndef TESTS_OVERLAY_JAPANESE_H
#define TESTS_OVERLAY_JAPANESE_H

#include "overlay/canvas.h"
#include "overlay/scene.h"

/* For free(). The build puts the font beside the program. */
char *japanese_font_path(void);
lookback_font *japanese_font(void);

/* A yellow word, and what it does to a canvas. */
lookback_layer japanese_layer(lookback_font *font);
void paint_japanese(canvas *picture);

#endif
