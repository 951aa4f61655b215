#include "compose/image.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "compose/picture.h"

#include <stdbool.h>
#include <stdlib.h>

static bool allocate(struct lb_texels *level, uint32_t width, uint32_t height)
{
    static _Atomic uint64_t last_id;
    const uint32_t rows = (width * height + LB_TEXEL_ROW - 1) / LB_TEXEL_ROW;
    *level = (struct lb_texels){++last_id, width, height, rows,
                                calloc((size_t)rows * LB_TEXEL_ROW, sizeof *level->rgba)};
    return level->rgba;
}

static void premultiply(struct lb_texels *level, const lookback_pixels *pixels)
{
    for (size_t y = 0; y < level->height; y++) {
        const size_t row = pixels->flags & LOOKBACK_TEXTURE_BOTTOM_UP ? level->height - 1 - y : y;
        const uint8_t *from = (const uint8_t *)pixels->rgba + row * pixels->pitch;
        for (size_t x = 0; x < level->width; x++, from += 4) {
            uint8_t *to = level->rgba[y * level->width + x];
            to[3] = pixels->flags & LOOKBACK_TEXTURE_OPAQUE ? 255 : from[3];
            const unsigned factor = pixels->flags & LOOKBACK_TEXTURE_PREMULTIPLIED ? 255 : to[3];
            for (size_t channel = 0; channel < 3; channel++)
                to[channel] = (uint8_t)((from[channel] * factor + 127) / 255);
        }
    }
}

/* On one axis, the three texels under a reduced one, and how much of each it covers. */
struct span {
    uint32_t texels[3];
    float weights[3];
};

static struct span span_under(uint32_t index, uint32_t reduced, uint32_t whole)
{
    /* In units of 1 / reduced of a texel. */
    const uint32_t start = index * whole, end = start + whole;
    struct span span;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t texel = start / reduced + i;
        const uint32_t from = LB_MAX(texel * reduced, start),
                       to = LB_MIN((texel + 1) * reduced, end);
        span.texels[i] = LB_MIN(texel, whole - 1);
        span.weights[i] = to > from ? (float)(to - from) / (float)whole : 0;
    }
    return span;
}

static void reduce(struct lb_texels *level, const struct lb_texels *larger)
{
    for (uint32_t y = 0; y < level->height; y++) {
        const struct span rows = span_under(y, level->height, larger->height);
        for (uint32_t x = 0; x < level->width; x++) {
            const struct span columns = span_under(x, level->width, larger->width);
            float sum[4] = {0.5F, 0.5F, 0.5F, 0.5F};
            for (size_t i = 0; i < 9; i++) {
                const float weight = rows.weights[i / 3] * columns.weights[i % 3];
                const uint8_t *texel =
                    larger->rgba[rows.texels[i / 3] * larger->width + columns.texels[i % 3]];
                for (size_t channel = 0; channel < 4; channel++)
                    sum[channel] += weight * (float)texel[channel];
            }
            for (size_t channel = 0; channel < 4; channel++)
                level->rgba[y * level->width + x][channel] = (uint8_t)sum[channel];
        }
    }
}

static bool fill_levels(lookback_image *image, const lookback_pixels *pixels)
{
    struct lb_texels *level = image->levels;
    if (!allocate(level, pixels->width, pixels->height))
        return false;
    premultiply(level, pixels);
    for (image->level_count = 1; level->width > 1 || level->height > 1; level++) {
        if (!allocate(level + 1, (level->width + 1) / 2, (level->height + 1) / 2))
            return false;
        reduce(level + 1, level);
        image->level_count++;
    }
    return true;
}

static void free_image(lookback_image *image)
{
    for (size_t i = 0; i < LB_IMAGE_LEVELS; i++)
        free(image->levels[i].rgba);
    free(image);
}

static lookback_result read_pixels(lookback_pixels *pixels, const lookback_pixels *given)
{
    LB_TRY(lb_read_sized(pixels, sizeof *pixels, given, "lookback_pixels"));
    const uint32_t known =
        LOOKBACK_TEXTURE_BOTTOM_UP | LOOKBACK_TEXTURE_PREMULTIPLIED | LOOKBACK_TEXTURE_OPAQUE;
    if (pixels->flags & ~known || pixels->reserved)
        return LB_FAIL(
            LOOKBACK_ERROR_INVALID,
            "lookback_pixels has a flag that it cannot take, or `reserved` is not zero.");
    if (!pixels->rgba)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "lookback_pixels.rgba is null.");
    if (!pixels->width || !pixels->height ||
        LB_MAX(pixels->width, pixels->height) > LOOKBACK_MAX_IMAGE_SIDE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "An image of %ux%u is out of range: width and height must each be 1 to %d.",
                       pixels->width, pixels->height, LOOKBACK_MAX_IMAGE_SIDE);
    return lb_settle_pitch(&pixels->pitch, pixels->width);
}

lookback_result lookback_image_create(const lookback_pixels *pixels, lookback_image **image)
{
    LB_REQUIRE(image);
    *image = NULL;
    LB_REQUIRE(pixels);
    lookback_pixels checked;
    LB_TRY(read_pixels(&checked, pixels));
    lookback_image *created = calloc(1, sizeof *created);
    if (!created)
        return LB_OUT_OF_MEMORY();
    created->references = 1;
    if (!fill_levels(created, &checked)) {
        free_image(created);
        return LB_OUT_OF_MEMORY();
    }
    *image = created;
    return LOOKBACK_OK;
}

uint32_t lookback_image_width(const lookback_image *image)
{
    return image ? image->levels[0].width : 0;
}

uint32_t lookback_image_height(const lookback_image *image)
{
    return image ? image->levels[0].height : 0;
}

lookback_image *lb_image_retain(lookback_image *image)
{
    if (image)
        image->references++;
    return image;
}

void lookback_image_release(lookback_image *image)
{
    if (image && --image->references == 0)
        free_image(image);
}
