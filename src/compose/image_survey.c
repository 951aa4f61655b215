#include "compose/image_survey.h"

#include "base/error.h"
#include "base/numbers.h"
#include "compose/asset_file.h"

#include <stdbool.h>
#include <string.h>

static lookback_result damaged(const char *name, const char *reason)
{
    return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is damaged: %s.", name, reason);
}

static lookback_result take_size(const char *name, uint32_t width, uint32_t height,
                                 struct lb_image_survey *survey)
{
    if (!width || !height)
        return damaged(name, "it has no pixels");
    if (width > LOOKBACK_MAX_IMAGE_SIDE || height > LOOKBACK_MAX_IMAGE_SIDE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s is %ux%u, and the limit is %d pixels each way.",
                       name, width, height, LOOKBACK_MAX_IMAGE_SIDE);
    survey->width = width;
    survey->height = height;
    return LOOKBACK_OK;
}

lookback_result lb_image_survey(const char *name, const uint8_t *bytes, size_t size,
                                struct lb_image_survey *survey)
{
    *survey = (struct lb_image_survey){.orientation = 1};
    if (size >= 24 && !memcmp(bytes, "\x89PNG", 4))
        return take_size(name, lb_big32(bytes + 16), lb_big32(bytes + 20), survey);
    if (size >= 2 && lb_big16(bytes) == 0xFFD8) {
        for (size_t at = 2; at + 9 <= size; at += 2 + lb_big16(bytes + at + 2))
            if (bytes[at + 1] >= 0xC0 && bytes[at + 1] <= 0xC2)
                return take_size(name, lb_big16(bytes + at + 7), lb_big16(bytes + at + 5), survey);
        return damaged(name, "it is cut short");
    }
    return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is not a PNG or JPEG file.", name);
}
