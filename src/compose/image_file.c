/* Images from PNG and JPEG files. */
#include "compose/asset_file.h"
#include "compose/image_decoder.h"

#include <stdlib.h>
#include <string.h>

static lookback_result create_upright(const struct lb_image_survey *stored, const uint8_t *rgba,
                                      lookback_image **image)
{
    const uint32_t way = stored->orientation;
    const bool transposed = way >= 5;
    lookback_pixels pixels = {.struct_size = sizeof pixels,
                              .rgba = rgba,
                              .width = transposed ? stored->height : stored->width,
                              .height = transposed ? stored->width : stored->height};
    if (way <= 1)
        return lookback_image_create(&pixels, image);

    /* Whether the stored columns, and the stored rows, are read from the last to the first. */
    const bool columns_back = way == 2 || way == 3 || way == 7 || way == 8;
    const bool rows_back = way == 3 || way == 4 || way == 6 || way == 7;
    uint8_t *upright = malloc((size_t)pixels.width * pixels.height * 4);
    if (!upright)
        return LB_OUT_OF_MEMORY();
    for (size_t y = 0; y < pixels.height; y++) {
        for (size_t x = 0; x < pixels.width; x++) {
            size_t column = transposed ? y : x, row = transposed ? x : y;
            column = columns_back ? stored->width - 1 - column : column;
            row = rows_back ? stored->height - 1 - row : row;
            memcpy(upright + (y * pixels.width + x) * 4, rgba + (row * stored->width + column) * 4,
                   4);
        }
    }
    pixels.rgba = upright;
    const lookback_result result = lookback_image_create(&pixels, image);
    free(upright);
    return result;
}

static lookback_result decode(const char *path, const uint8_t *bytes, size_t size,
                              lookback_image **image)
{
    char name[LB_ASSET_NAME_SIZE];
    lb_asset_name(name, "image", path);
    LB_TRY(lb_asset_check_size(name, size));
    struct lb_image_survey survey = {.name = name, .bytes = bytes, .size = size};
    struct lb_decoder_heap heap = {0};
    const uint8_t *rgba = NULL;
    lookback_result result = lb_image_survey(&survey);
    if (result >= 0)
        result = lb_image_decoder_run(&survey, &heap, &rgba);
    if (result >= 0)
        result = create_upright(&survey, rgba, image);
    lb_decoder_heap_empty(&heap);
    free(survey.rewritten);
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
