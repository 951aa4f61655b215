#include "compose/picture.h"

#include "base/error.h"
#include "base/numbers.h"

#include <math.h>

/* Wide enough that the source's finest detail averages out, and no wider. */
#define RADIUS_PER_STEP 1.25F
#define DEFAULT_WHITE_NITS 203.0F /* ITU-R BT.2408 */
#define DEFAULT_PEAK_NITS 1000.0F
#define SCRGB_UNIT_NITS 80.0F
#define PQ_UNIT_NITS 10000.0F

/* An odd last row or column is cropped, since scaling by a hair would blur everything. */
static bool matches(struct lb_size source, struct lb_size size)
{
    return (source.width & ~1U) == size.width && (source.height & ~1U) == size.height;
}

struct lb_picture lb_fit_picture(struct lb_size source, struct lb_size clip, bool bottom_up)
{
    const struct lb_size size = matches(source, clip) ? clip : lb_fit_size(source, clip);
    const int32_t left = (int32_t)((clip.width - size.width) / 4 * 2);
    const int32_t top = (int32_t)((clip.height - size.height) / 4 * 2);
    struct lb_picture picture = {
        .left = left,
        .top = top,
        .right = left + (int32_t)size.width,
        .bottom = top + (int32_t)size.height,
        .step = {1, 1},
        .source_size = {(float)source.width, (float)source.height},
        .samples = 1,
    };
    if (!matches(source, size)) {
        picture.step[0] = (float)source.width / (float)size.width;
        picture.step[1] = (float)source.height / (float)size.height;
    }
    for (size_t axis = 0; axis < 2; axis++)
        picture.radius[axis] = picture.step[axis] > 1 ? picture.step[axis] * RADIUS_PER_STEP : 1;
    if (bottom_up) {
        picture.origin[1] = (float)source.height;
        picture.step[1] = -picture.step[1];
    }
    return picture;
}

bool lb_picture_is_unscaled(const struct lb_picture *picture)
{
    return picture->step[0] == 1 && fabsf(picture->step[1]) == 1;
}

bool lb_picture_is_plain(const struct lb_picture *picture, enum lb_storage storage)
{
    return lb_picture_is_unscaled(picture) && picture->transfer == LB_TRANSFER_ENCODED &&
           storage == LB_STORAGE_UNORM;
}

static bool is_brightness(float nits)
{
    return nits >= 1 && nits <= PQ_UNIT_NITS;
}

lookback_result lb_picture_set_color(struct lb_picture *picture, enum lb_storage storage,
                                     lookback_color color, float white_nits, float peak_nits)
{
    white_nits = white_nits == 0 ? DEFAULT_WHITE_NITS : white_nits;
    peak_nits = peak_nits == 0 ? DEFAULT_PEAK_NITS : peak_nits;
    if (!is_brightness(white_nits) || !is_brightness(peak_nits))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "white_nits and peak_nits must be 1 to 10000.");
    picture->peak = LB_MAX(peak_nits / white_nits, 1.0F);
    picture->to_white = (color == LOOKBACK_COLOR_PQ ? PQ_UNIT_NITS : SCRGB_UNIT_NITS) / white_nits;

    if (color == LOOKBACK_COLOR_DEFAULT)
        color = storage == LB_STORAGE_FLOAT ? LOOKBACK_COLOR_LINEAR : LOOKBACK_COLOR_SRGB;
    switch (color) {
    case LOOKBACK_COLOR_SRGB:
        picture->transfer = storage == LB_STORAGE_SRGB ? LB_TRANSFER_LINEAR : LB_TRANSFER_ENCODED;
        return LOOKBACK_OK;
    case LOOKBACK_COLOR_LINEAR:
        picture->transfer = LB_TRANSFER_LINEAR;
        return LOOKBACK_OK;
    case LOOKBACK_COLOR_SCRGB:
        picture->transfer = LB_TRANSFER_HDR_LINEAR;
        return LOOKBACK_OK;
    case LOOKBACK_COLOR_PQ:
        picture->transfer = LB_TRANSFER_PQ;
        return LOOKBACK_OK;
    default:
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The frame's colour, %d, is no lookback_color.",
                       (int)color);
    }
}

lookback_result lb_settle_pitch(uint32_t *pitch, uint32_t width)
{
    if (!*pitch)
        *pitch = width * 4;
    if (*pitch < width * 4)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "A pitch of %u is too small for a width of %u: it counts bytes, 4 a pixel.",
                       *pitch, width);
    return LOOKBACK_OK;
}
