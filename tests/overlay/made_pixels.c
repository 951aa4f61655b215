#include "overlay/made_pixels.h"

#include <stdlib.h>
#include <string.h>

static made_pixels *latest;

lookback_result __real_lookback_image_create(const lookback_pixels *pixels, lookback_image **image);
lookback_result __wrap_lookback_image_create(const lookback_pixels *pixels, lookback_image **image);

lookback_result __wrap_lookback_image_create(const lookback_pixels *pixels, lookback_image **image)
{
    check(!pixels->flags && !pixels->pitch, "the pixels are not plain");
    const size_t size = (size_t)pixels->width * pixels->height * 4;
    latest = must_reallocate(latest, sizeof *latest + size);
    *latest = (made_pixels){(int)pixels->width, (int)pixels->height};
    memcpy(latest->rgba, pixels->rgba, size);
    return __real_lookback_image_create(pixels, image);
}

made_pixels *take_pixels(lookback_image *image)
{
    made_pixels *taken = latest;
    latest = NULL;
    check(image && taken, "no image was made");
    assert_int_equal(lookback_image_width(image), taken->width);
    assert_int_equal(lookback_image_height(image), taken->height);
    lookback_image_release(image);
    return taken;
}
