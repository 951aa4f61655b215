/* Sets text from left to right, a glyph for each character, and makes an image of it. */
#include "base/error.h"
#include "base/numbers.h"
#include "compose/font_glyphs.h"
#include "notes/text.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIZE = 24, SPACES_PER_TAB = 4, HOST = 0, BUILT_IN = 1 };

struct placed {
    struct lb_face *face;
    uint32_t glyph;
    float shift;
    struct lb_ink ink; /* from the start of the first line's top */
};

struct page {
    lookback_font built_in;
    struct lb_face *faces[2]; /* the host's may be null */
    int ascent, descent, line_pitch;
    int left, right, bottom; /* the top is zero */
    size_t count;
    struct placed glyphs[LOOKBACK_MAX_TEXT_BYTES];
};

/* The text is valid UTF-8. */
static uint32_t next_character(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)*text;
    const unsigned following = (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = following ? bytes[0] & (0x3FU >> following) : bytes[0];
    for (unsigned i = 1; i <= following; i++)
        character = character << 6 | (bytes[i] & 0x3F);
    *text += 1 + following;
    return character;
}

/* Soft hyphens, joiners, direction marks, variation selectors and byte order marks. */
static bool is_invisible(uint32_t character)
{
    static const uint32_t ranges[][2] = {{0xAD, 0xAD},      {0x200B, 0x200F}, {0x202A, 0x202E},
                                         {0x2060, 0x206F},  {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF},
                                         {0xE0000, 0xE0FFF}};
    for (size_t i = 0; i < LB_COUNT(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

/* Locales put some of these in numbers and times. */
static bool is_space(uint32_t character)
{
    return character == 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
           character == 0x202F || character == 0x205F || character == 0x3000;
}

/* Glyph zero of the built-in font is a box. */
static struct placed find_glyph(const struct page *page, uint32_t character)
{
    struct placed found = {0};
    for (int i = HOST; i <= BUILT_IN && !found.glyph; i++) {
        found.face = page->faces[i];
        found.glyph = found.face ? lb_face_glyph(found.face, character) : 0;
    }
    return found;
}

/* Lines have room for both fonts, so their height does not depend on the letters. */
static lookback_result open_faces(struct page *page, const lookback_font *font, float size)
{
    LB_TRY(lb_font_default(&page->built_in));
    LB_TRY(lb_face_create(&page->built_in, size, &page->faces[BUILT_IN]));
    struct lb_line_metrics line = lb_face_metrics(page->faces[BUILT_IN]);
    float pitch = 0;
    if (font) {
        LB_TRY(lb_face_create(font, size, &page->faces[HOST]));
        const struct lb_line_metrics host = lb_face_metrics(page->faces[HOST]);
        line.ascent = fmaxf(line.ascent, host.ascent);
        line.descent = fmaxf(line.descent, host.descent);
        pitch = host.ascent + host.descent + host.gap;
    }
    page->ascent = LB_MAX((int)ceilf(line.ascent), 1);
    page->descent = (int)ceilf(line.descent);
    page->line_pitch = LB_MAX(page->ascent + page->descent, (int)lroundf(pitch));
    return LOOKBACK_OK;
}

static void place(struct page *page, struct placed glyph, float pen, int baseline)
{
    const int x = (int)floorf(pen);
    glyph.shift = pen - (float)x;
    const struct lb_ink ink = lb_face_ink(glyph.face, glyph.glyph, glyph.shift);
    if (ink.right <= ink.left || ink.bottom <= ink.top)
        return;
    glyph.ink =
        (struct lb_ink){x + ink.left, baseline + ink.top, x + ink.right, baseline + ink.bottom};
    page->left = LB_MIN(page->left, glyph.ink.left);
    page->right = LB_MAX(page->right, glyph.ink.right);
    page->glyphs[page->count++] = glyph;
}

static lookback_result lay_out(struct page *page, const char *text, float size)
{
    const struct placed space = find_glyph(page, ' ');
    const float tab = fmaxf(SPACES_PER_TAB * lb_face_advance(space.face, space.glyph), 1);
    struct placed previous = {0};
    float pen = 0;
    int baseline = page->ascent;
    page->right = 1;
    while (*text) {
        const uint32_t character = next_character(&text);
        if (character == '\n') {
            pen = 0;
            baseline += page->line_pitch;
            previous.face = NULL;
        } else if (character == '\t') {
            /* Text that ends on a stop but for rounding goes on to the next. */
            pen = (floorf(pen / tab + 0.001F) + 1) * tab;
            previous.face = NULL;
        } else if (!is_invisible(character)) {
            struct placed glyph = find_glyph(page, character);
            if (!glyph.glyph && is_space(character))
                glyph = space;
            if (glyph.face == previous.face)
                pen += lb_face_kerning(glyph.face, previous.glyph, glyph.glyph);
            place(page, glyph, pen, baseline);
            pen += lb_face_advance(glyph.face, glyph.glyph);
            previous = glyph;
        }
        page->right = LB_MAX(page->right, (int)ceilf(pen));
    }
    page->bottom = baseline + page->descent;
    if (page->right - page->left > LOOKBACK_MAX_IMAGE_SIDE ||
        page->bottom > LOOKBACK_MAX_IMAGE_SIDE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "At size %g the text needs %dx%d pixels, and the limit is %d each way.",
                       (double)size, page->right - page->left, page->bottom,
                       LOOKBACK_MAX_IMAGE_SIDE);
    return LOOKBACK_OK;
}

/* Adds a glyph to the alpha of `rgba`. Whatever rises or hangs beyond the page is cut off. */
static lookback_result draw(const struct page *page, const struct placed *glyph, uint8_t *rgba)
{
    const struct lb_ink ink = glyph->ink;
    const size_t width = (size_t)(ink.right - ink.left), height = (size_t)(ink.bottom - ink.top);
    if (height > LOOKBACK_MAX_IMAGE_SIDE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "A letter of the text is %zu pixels high, and the limit is %d.", height,
                       LOOKBACK_MAX_IMAGE_SIDE);
    uint8_t *coverage = calloc(width, height);
    if (!coverage)
        return LB_OUT_OF_MEMORY();
    const lookback_result result = lb_face_draw(glyph->face, glyph->glyph, glyph->shift, coverage);
    for (int y = LB_MAX(ink.top, 0); y < LB_MIN(ink.bottom, page->bottom); y++) {
        const uint8_t *from = coverage + (size_t)(y - ink.top) * width;
        uint8_t *to = rgba + 4 * (size_t)(y * (page->right - page->left) + ink.left - page->left);
        for (size_t x = 0; x < width; x++)
            to[4 * x + 3] = (uint8_t)LB_MIN(to[4 * x + 3] + from[x], 255);
    }
    free(coverage);
    return result;
}

static lookback_result print(const struct page *page, lookback_image **image)
{
    lookback_pixels pixels = {.struct_size = sizeof pixels,
                              .width = (uint32_t)(page->right - page->left),
                              .height = (uint32_t)page->bottom};
    const size_t count = (size_t)pixels.width * pixels.height;
    uint8_t *rgba = malloc(4 * count);
    if (!rgba)
        return LB_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        memcpy(rgba + 4 * i, (const uint8_t[]){255, 255, 255, 0}, 4);
    lookback_result result = LOOKBACK_OK;
    for (size_t i = 0; i < page->count && result >= 0; i++)
        result = draw(page, &page->glyphs[i], rgba);
    pixels.rgba = rgba;
    if (result >= 0)
        result = lookback_image_create(&pixels, image);
    free(rgba);
    return result;
}

lookback_result lookback_image_from_text(const char *text, lookback_font *font, float text_size,
                                         lookback_image **image)
{
    LB_REQUIRE(image);
    *image = NULL;
    LB_REQUIRE(text);
    if (!(text_size >= 0 && text_size <= LOOKBACK_MAX_TEXT_SIZE))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The text_size is %g, and must be from 0 to %d.",
                       (double)text_size, LOOKBACK_MAX_TEXT_SIZE);
    const float size = text_size > 0 ? text_size : DEFAULT_SIZE;
    char clean[LOOKBACK_MAX_TEXT_BYTES + 1];
    lb_clean_text(clean, LOOKBACK_MAX_TEXT_BYTES, text);

    struct page *page = calloc(1, sizeof *page);
    if (!page)
        return LB_OUT_OF_MEMORY();
    lookback_result result = open_faces(page, font, size);
    if (result >= 0)
        result = lay_out(page, clean, size);
    if (result >= 0)
        result = print(page, image);
    free(page->faces[HOST]);
    free(page->faces[BUILT_IN]);
    free(page);
    return result;
}
