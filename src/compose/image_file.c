/* Images from PNG and JPEG files. */
#include "base/error.h"
#include "compose/asset_file.h"
#include "compose/image_decoder.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Replaces `*rgba` with the picture the right way up, and updates the size. */
static lookback_result turn_upright(uint8_t **rgba, struct lb_image_survey *stored)
{
    const uint32_t way = stored->orientation;
    const bool transposed = way >= 5;
    /* Whether the stored columns, and the stored rows, are read from the last to the first. */
    const bool columns_back = way == 2 || way == 3 || way == 7 || way == 8;
    const bool rows_back = way == 3 || way == 4 || way == 6 || way == 7;
    const uint32_t width = transposed ? stored->height : stored->width;
    const uint32_t height = transposed ? stored->width : stored->height;

    uint8_t *upright = malloc((size_t)width * height * 4);
    if (!upright)
        return LB_OUT_OF_MEMORY();
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            size_t column = transposed ? y : x, row = transposed ? x : y;
            column = columns_back ? stored->width - 1 - column : column;
            row = rows_back ? stored->height - 1 - row : row;
            memcpy(upright + ((size_t)y * width + x) * 4,
                   *rgba + (row * stored->width + column) * 4, 4);
        }
    }
    free(*rgba);
    *rgba = upright;
    *stored = (struct lb_image_survey){.width = width, .height = height, .orientation = 1};
    return LOOKBACK_OK;
}

static lookback_result decode(const char *path, const uint8_t *bytes, size_t size,
                              lookback_image **image)
{
    char name[LB_ASSET_NAME_SIZE];
    lb_asset_name(name, "image", path);
    LB_TRY(lb_asset_check_size(name, size));
    struct lb_image_survey survey;
    LB_TRY(lb_image_survey(name, bytes, size, &survey));
    uint8_t *rgba;
    LB_TRY(lb_image_decoder_run(name, bytes, size, &survey, &rgba));

    lookback_result result = survey.orientation == 1 ? LOOKBACK_OK : turn_upright(&rgba, &survey);
    const lookback_pixels pixels = {
        .struct_size = sizeof pixels, .rgba = rgba, .width = survey.width, .height = survey.height};
    if (result >= 0)
        result = lookback_image_create(&pixels, image);
    free(rgba);
    return result;
}

lookback_result lookback_image_decode(const void *bytes, size_t size, lookback_image **image)
{
    LB_REQUIRE(image);
    *image = NULL;
    LB_REQUIRE(bytes);
    return decode(NULL, bytes, size, image);
}

lookback_result lookback_image_load(const char *path, lookback_image **image)
{
    LB_REQUIRE(image);
    *image = NULL;
    LB_REQUIRE(path);
    uint8_t *bytes;
    size_t size;
    LB_TRY(lb_asset_read("image", path, &bytes, &size));
    const lookback_result result = decode(path, bytes, size, image);
    free(bytes);
    return result;
}
