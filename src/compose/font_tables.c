/* The layouts are those of the OpenType specification, under each table's name. */
#include "compose/font_tables.h"

#include "base/error.h"
#include "compose/asset_file.h"

#include <stdbool.h>
#include <string.h>

struct table {
    const uint8_t *bytes; /* null if the font has none */
    uint64_t size;
};

static bool has_tag(const uint8_t *bytes, const char *tag)
{
    return !memcmp(bytes, tag, 4);
}

static const uint8_t *record_at(const lookback_font *font, uint32_t index)
{
    return font->bytes + font->start + 12 + 16 * (size_t)index;
}

static uint32_t table_count(const lookback_font *font)
{
    return lb_big16(font->bytes + font->start + 4);
}

static struct table find(const lookback_font *font, const char *tag)
{
    for (uint32_t i = 0; i < table_count(font); i++) {
        const uint8_t *record = record_at(font, i);
        if (has_tag(record, tag))
            return (struct table){font->bytes + lb_big32(record + 8), lb_big32(record + 12)};
    }
    return (struct table){0};
}

static bool tables_lie_within(const lookback_font *font)
{
    if (font->start + 12 + 16 * (uint64_t)table_count(font) > font->size)
        return false;
    for (uint32_t i = 0; i < table_count(font); i++) {
        const uint8_t *record = record_at(font, i);
        if ((uint64_t)lb_big32(record + 8) + lb_big32(record + 12) > font->size)
            return false;
    }
    return true;
}

static bool metrics_are_whole(lookback_font *font, struct table head)
{
    const struct table hhea = find(font, "hhea"), maxp = find(font, "maxp");
    if (head.size < 54 || hhea.size < 36 || maxp.size < 6)
        return false;
    font->glyph_count = lb_big16(maxp.bytes + 4);
    const uint32_t units_per_em = lb_big16(head.bytes + 18), advances = lb_big16(hhea.bytes + 34);
    return units_per_em >= 16 && units_per_em <= 16384 && advances >= 1 &&
           advances <= font->glyph_count &&
           find(font, "hmtx").size >= 2 * (uint64_t)(advances + font->glyph_count);
}

/* Each glyph's outline is empty, or has a header and lies within "glyf". */
static bool locations_are_whole(const lookback_font *font, struct table head)
{
    const struct table loca = find(font, "loca"), glyf = find(font, "glyf");
    const uint32_t wide = lb_big16(head.bytes + 50);
    if (wide > 1 || !loca.bytes || loca.size < (font->glyph_count + 1) * (wide ? 4U : 2U))
        return false;
    uint64_t previous = 0;
    for (size_t i = 0; i <= font->glyph_count; i++) {
        const uint64_t at = wide ? lb_big32(loca.bytes + 4 * i) : 2 * lb_big16(loca.bytes + 2 * i);
        if (at > glyf.size || (i && at != previous && at < previous + 10))
            return false;
        previous = at;
    }
    return true;
}

/* Takes the map of all Unicode if there is one, or else that of its first plane. */
static bool find_unicode_map(lookback_font *font)
{
    const struct table cmap = find(font, "cmap");
    if (cmap.size < 4 || cmap.size < 4 + 8 * lb_big16(cmap.bytes + 2))
        return false;
    uint32_t best = 0;
    for (size_t i = 0; i < lb_big16(cmap.bytes + 2); i++) {
        const uint8_t *record = cmap.bytes + 4 + 8 * i;
        const uint32_t platform = lb_big16(record), encoding = lb_big16(record + 2);
        const uint64_t at = lb_big32(record + 4);
        if ((platform != 0 && (platform != 3 || (encoding != 1 && encoding != 10))) ||
            at + 16 > cmap.size)
            continue;
        const uint8_t *map = cmap.bytes + at;
        const uint32_t format = lb_big16(map);
        const uint64_t size =
            format == 4 ? 16 + 4 * lb_big16(map + 6) : 16 + 12 * (uint64_t)lb_big32(map + 12);
        if ((format == 4 || format == 12) && format > best && at + size <= cmap.size) {
            best = format;
            font->unicode = (uint32_t)(map - font->bytes);
        }
    }
    return best != 0;
}

lookback_result lb_font_check_tables(const char *name, lookback_font *font)
{
    const bool collection = font->size >= 16 && has_tag(font->bytes, "ttcf");
    font->start = collection ? lb_big32(font->bytes + 12) : 0;
    const uint8_t *tag =
        (uint64_t)font->start + 12 <= font->size ? font->bytes + font->start : NULL;
    if (tag && (has_tag(tag, "wOFF") || has_tag(tag, "wOF2")))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "%s is a WOFF file. Convert it to TrueType or OpenType.", name);
    if (!tag || !(lb_big32(tag) == 0x10000 || has_tag(tag, "OTTO") || has_tag(tag, "true")))
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is not a TrueType or OpenType file.", name);
    if (!tables_lie_within(font))
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is damaged: it is cut short.", name);

    const bool quadratic = find(font, "glyf").bytes;
    if (!quadratic && !find(font, "CFF ").size)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "%s has no TrueType or CFF outlines. Bitmap and CFF2 fonts do not work.",
                       name);
    const struct table head = find(font, "head");
    if (!metrics_are_whole(font, head) || (quadratic && !locations_are_whole(font, head)))
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is damaged: its tables do not agree.", name);
    if (!find_unicode_map(font))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "%s has no usable map of Unicode characters.",
                       name);
    return LOOKBACK_OK;
}
