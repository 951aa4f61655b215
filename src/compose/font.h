/* Fonts: a file's bytes, which never change. */
#ifndef LB_FONT_H
#define LB_FONT_H

#include <lookback/overlay.h>

struct lookback_font {
    uint64_t id;
    const uint8_t *bytes;
    size_t size;
    uint32_t start;   /* of the table directory */
    uint32_t unicode; /* where the best map of characters to glyphs starts */
    uint32_t glyph_count;
};

/* Tells fonts apart, even once they are released: never reused, and zero for null. */
uint64_t lb_font_id(const lookback_font *font);

/* Describes the built-in font. There is nothing to release. */
lookback_result lb_font_default(lookback_font *font);

#endif
