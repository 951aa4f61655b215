#include "compose/font_glyphs.h"

#include "base/error.h"
#include "base/numbers.h"
#include "compose/decoder_heap.h"

#include <stdlib.h>

#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#endif
#define STBTT_malloc(size, heap) lb_decoder_heap_resize(heap, NULL, size)
#define STBTT_free(memory, heap) lb_decoder_heap_free(heap, memory)
#define STBTT_assert(condition) ((void)0)
#include <stb_truetype.h>

struct lb_face {
    stbtt_fontinfo info;
    const lookback_font *font;
    float scale;
    struct lb_decoder_heap heap;
};

lookback_result lb_face_create(const lookback_font *font, float em, struct lb_face **face)
{
    struct lb_face *made = calloc(1, sizeof *made);
    if (!made)
        return LB_OUT_OF_MEMORY();
    if (!stbtt_InitFont(&made->info, font->bytes, (int)font->start)) {
        free(made);
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "The font's outlines are damaged.");
    }
    /* It would take the last Unicode map, even one of variation selectors alone. */
    made->info.index_map = (int)font->unicode;
    made->info.userdata = &made->heap;
    made->font = font;
    made->scale = stbtt_ScaleForMappingEmToPixels(&made->info, em);
    *face = made;
    return LOOKBACK_OK;
}

struct lb_line_metrics lb_face_metrics(const struct lb_face *face)
{
    int ascent, descent, gap;
    stbtt_GetFontVMetrics(&face->info, &ascent, &descent, &gap);
    return (struct lb_line_metrics){(float)LB_MAX(ascent, 0) * face->scale,
                                    (float)abs(descent) * face->scale,
                                    (float)LB_MAX(gap, 0) * face->scale};
}

uint32_t lb_face_glyph(const struct lb_face *face, uint32_t character)
{
    const uint32_t glyph = (uint32_t)stbtt_FindGlyphIndex(&face->info, (int)character);
    return glyph < face->font->glyph_count ? glyph : 0;
}

float lb_face_advance(const struct lb_face *face, uint32_t glyph)
{
    int advance;
    stbtt_GetGlyphHMetrics(&face->info, (int)glyph, &advance, NULL);
    return (float)advance * face->scale;
}

float lb_face_kerning(const struct lb_face *face, uint32_t left, uint32_t right)
{
    return (float)stbtt_GetGlyphKernAdvance(&face->info, (int)left, (int)right) * face->scale;
}

struct lb_ink lb_face_ink(const struct lb_face *face, uint32_t glyph, float shift)
{
    struct lb_ink ink;
    stbtt_GetGlyphBitmapBoxSubpixel(&face->info, (int)glyph, face->scale, face->scale, shift, 0,
                                    &ink.left, &ink.top, &ink.right, &ink.bottom);
    return ink;
}

lookback_result lb_face_draw(struct lb_face *face, uint32_t glyph, float shift, uint8_t *coverage)
{
    if (setjmp(face->heap.failed)) {
        lb_decoder_heap_empty(&face->heap);
        return LB_OUT_OF_MEMORY();
    }
    const struct lb_ink ink = lb_face_ink(face, glyph, shift);
    const int width = ink.right - ink.left;
    stbtt_MakeGlyphBitmapSubpixel(&face->info, coverage, width, ink.bottom - ink.top, width,
                                  face->scale, face->scale, shift, 0, (int)glyph);
    lb_decoder_heap_empty(&face->heap);
    return LOOKBACK_OK;
}
