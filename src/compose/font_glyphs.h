/* A font's glyphs at one size, in pixels, with y down from the baseline. Any thread.
 * stb_truetype is kept to this file and has no external names, as a game may have its own. */
#ifndef LB_FONT_GLYPHS_H
#define LB_FONT_GLYPHS_H

#include "compose/font.h"

struct lb_face;

struct lb_line_metrics {
    float ascent, descent, gap; /* none is negative */
};

/* The pixels that a glyph touches. Right and bottom are beyond them. */
struct lb_ink {
    int left, top, right, bottom;
};

/* The font must outlive it. Release it with free(). */
lookback_result lb_face_create(const lookback_font *font, float em, struct lb_face **face);

struct lb_line_metrics lb_face_metrics(const struct lb_face *face);

/* Zero if the font lacks the character. */
uint32_t lb_face_glyph(const struct lb_face *face, uint32_t character);

float lb_face_advance(const struct lb_face *face, uint32_t glyph);
float lb_face_kerning(const struct lb_face *face, uint32_t left, uint32_t right);

/* For an origin `shift` to the right of a pixel's edge, from 0 to 1. */
struct lb_ink lb_face_ink(const struct lb_face *face, uint32_t glyph, float shift);

/* Writes a byte of coverage for each pixel of the ink, which must not be empty. */
lookback_result lb_face_draw(struct lb_face *face, uint32_t glyph, float shift, uint8_t *coverage);

#endif
