#include "compose/font.h"

#include "base/error.h"
#include "compose/asset_file.h"
#include "compose/font_tables.h"
#include "lb_default_font.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

uint64_t lb_font_id(const lookback_font *font)
{
    return font ? font->id : 0;
}

lookback_result lb_font_default(lookback_font *font)
{
    *font = (lookback_font){.bytes = lb_default_font, .size = sizeof lb_default_font};
    return lb_font_check_tables("The built-in font", font);
}

static lookback_result decode(const char *path, const void *bytes, size_t size,
                              lookback_font **font)
{
    static _Atomic uint64_t latest_id;

    char name[LB_ASSET_NAME_SIZE];
    lb_asset_name(name, "font", path);
    LB_TRY(lb_asset_check_size(name, size));
    lookback_font checked = {.bytes = bytes, .size = size};
    LB_TRY(lb_font_check_tables(name, &checked));

    lookback_font *made = malloc(sizeof *made + size);
    if (!made)
        return LB_OUT_OF_MEMORY();
    *made = checked;
    made->id = ++latest_id;
    made->bytes = memcpy(made + 1, bytes, size);
    *font = made;
    return LOOKBACK_OK;
}

lookback_result lookback_font_decode(const void *bytes, size_t size, lookback_font **font)
{
    LB_REQUIRE(font);
    *font = NULL;
    LB_REQUIRE(bytes);
    return decode(NULL, bytes, size, font);
}

lookback_result lookback_font_load(const char *path, lookback_font **font)
{
    LB_REQUIRE(font);
    *font = NULL;
    LB_REQUIRE(path);
    uint8_t *bytes;
    size_t size;
    LB_TRY(lb_asset_read("font", path, &bytes, &size));
    const lookback_result result = decode(path, bytes, size, font);
    free(bytes);
    return result;
}

void lookback_font_release(lookback_font *font)
{
    free(font);
}
