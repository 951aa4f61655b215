/* The decoder checks no checksum, shows stack memory for a colour beyond the palette, and refuses
 * chunks that viewers ignore. So it is given a plain copy of the chunks that matter. */
#include "compose/image_survey.h"

#include "base/numbers.h"
#include "compose/asset_file.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, FRAMING_BYTES = 12, HEADER_BYTES = 13, COLORS = 256 };
enum { GREY = 0, TRUE_COLOR = 2, INDEXED = 3 };

struct chunk {
    const uint8_t *data; /* its type comes before it, and its checksum after */
    size_t size;
};

struct contents {
    struct chunk header, palette, transparency;
    size_t pixel_bytes; /* compressed */
};

static bool is(struct chunk chunk, const char *type)
{
    return !memcmp(chunk.data - 4, type, 4);
}

/* Returns false if the file ends first. */
static bool next_chunk(const struct lb_image_survey *file, size_t *at, struct chunk *chunk)
{
    if (file->size < *at + FRAMING_BYTES ||
        file->size - *at - FRAMING_BYTES < lb_big32(file->bytes + *at))
        return false;
    *chunk = (struct chunk){file->bytes + *at + 8, lb_big32(file->bytes + *at)};
    *at += FRAMING_BYTES + chunk->size;
    return true;
}

static void make_crc_table(uint32_t table[256])
{
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
    }
}

static bool is_intact(struct chunk chunk, const uint32_t table[256])
{
    uint32_t crc = UINT32_MAX;
    for (const uint8_t *byte = chunk.data - 4; byte < chunk.data + chunk.size; byte++)
        crc = table[(crc ^ *byte) & 0xFF] ^ crc >> 8;
    return ~crc == lb_big32(chunk.data + chunk.size);
}

static lookback_result read_header(struct lb_image_survey *survey, struct chunk header)
{
    /* For each colour type, the depths that it may have. */
    static const uint8_t depths[] = {31, 0, 24, 15, 24, 0, 24};
    if (is(header, "CgBI"))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "%s is in Xcode's variant of PNG. Use the original.", survey->name);
    if (!is(header, "IHDR") || header.size != HEADER_BYTES)
        return LB_IMAGE_DAMAGED(survey, "it has no header");
    LB_TRY(lb_image_survey_take_size(survey, lb_big32(header.data), lb_big32(header.data + 4)));
    const unsigned depth = header.data[8], type = header.data[9];
    if (type >= sizeof depths || !(depth & depths[type]) || (depth & (depth - 1)))
        return LB_IMAGE_DAMAGED(survey, "its header names no kind of pixel");
    return LOOKBACK_OK;
}

static lookback_result read_chunks(struct lb_image_survey *survey, struct contents *found)
{
    uint32_t table[256];
    make_crc_table(table);
    struct chunk chunk;
    for (size_t at = SIGNATURE_BYTES; next_chunk(survey, &at, &chunk);) {
        if (!found->header.data) {
            LB_TRY(read_header(survey, chunk));
            found->header = chunk;
        }
        const bool critical = !(chunk.data[-4] & 0x20);
        if ((critical || is(chunk, "tRNS")) && !is_intact(chunk, table))
            return LB_IMAGE_DAMAGED(survey, "a checksum is wrong");
        if (is(chunk, "IEND"))
            return LOOKBACK_OK;
        if (is(chunk, "IDAT"))
            found->pixel_bytes += chunk.size;
        else if (is(chunk, "PLTE"))
            found->palette = chunk;
        else if (is(chunk, "tRNS"))
            found->transparency = chunk;
        else if (is(chunk, "eXIf"))
            lb_image_survey_take_exif(survey, chunk.data, chunk.size);
    }
    return LB_IMAGE_DAMAGED(survey, "it is cut short");
}

/* Adds a chunk of zeros with no checksum, and returns its data. */
static uint8_t *append(uint8_t **end, const char *type, size_t size)
{
    uint8_t *start = *end;
    for (int i = 0; i < 4; i++) {
        start[i] = (uint8_t)(size >> (24 - 8 * i));
        start[4 + i] = (uint8_t)type[i];
    }
    *end += FRAMING_BYTES + size;
    return start + 8;
}

static lookback_result rewrite(struct lb_image_survey *survey, const struct contents *found)
{
    const unsigned type = found->header.data[9];
    if (type == INDEXED && !found->palette.size)
        return LB_IMAGE_DAMAGED(survey, "it has no palette");
    uint8_t *end = survey->rewritten = calloc(
        1, SIGNATURE_BYTES + 5 * FRAMING_BYTES + HEADER_BYTES + 4 * COLORS + found->pixel_bytes);
    if (!end)
        return LB_OUT_OF_MEMORY();
    memcpy(end, survey->bytes, SIGNATURE_BYTES);
    end += SIGNATURE_BYTES;
    memcpy(append(&end, "IHDR", HEADER_BYTES), found->header.data, HEADER_BYTES);
    if (type == INDEXED)
        memcpy(append(&end, "PLTE", 3 * COLORS), found->palette.data,
               LB_MIN(found->palette.size, 3 * COLORS));
    const size_t size = LB_MIN(found->transparency.size, COLORS);
    if ((type == INDEXED && size) || (type == GREY && size == 2) ||
        (type == TRUE_COLOR && size == 6))
        memcpy(append(&end, "tRNS", size), found->transparency.data, size);

    uint8_t *pixels = append(&end, "IDAT", found->pixel_bytes);
    struct chunk chunk;
    for (size_t at = SIGNATURE_BYTES; next_chunk(survey, &at, &chunk) && !is(chunk, "IEND");) {
        if (is(chunk, "IDAT")) {
            memcpy(pixels, chunk.data, chunk.size);
            pixels += chunk.size;
        }
    }
    append(&end, "IEND", 0);
    survey->bytes = survey->rewritten;
    survey->size = (size_t)(end - survey->rewritten);
    return LOOKBACK_OK;
}

lookback_result lb_image_survey_png(struct lb_image_survey *survey)
{
    if (survey->size >= SIGNATURE_BYTES && lb_big32(survey->bytes + 4) != 0x0D0A1A0A)
        return LB_IMAGE_DAMAGED(survey, "its line endings were converted, as if it were text");
    struct contents found = {0};
    LB_TRY(read_chunks(survey, &found));
    if (!found.pixel_bytes)
        return LB_IMAGE_DAMAGED(survey, "it has no pixels");
    return rewrite(survey, &found);
}
