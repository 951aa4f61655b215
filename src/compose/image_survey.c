#include "compose/image_survey.h"

#include "base/numbers.h"
#include "compose/asset_file.h"

#include <stdbool.h>
#include <string.h>

lookback_result lb_image_survey_take_size(struct lb_image_survey *survey, uint32_t width,
                                          uint32_t height)
{
    if (!width || !height)
        return LB_IMAGE_DAMAGED(survey, "it has no pixels");
    if (width > LOOKBACK_MAX_IMAGE_SIDE || height > LOOKBACK_MAX_IMAGE_SIDE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s is %ux%u, and the limit is %d pixels each way.",
                       survey->name, width, height, LOOKBACK_MAX_IMAGE_SIDE);
    survey->width = width;
    survey->height = height;
    return LOOKBACK_OK;
}

static uint32_t tiff_number(const uint8_t *tiff, uint64_t at, unsigned size)
{
    uint32_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | tiff[at + (tiff[0] == 'M' ? i : size - 1 - i)];
    return number;
}

/* TIFF 6.0, section 2: the first directory is a count and then entries of 12 bytes. */
void lb_image_survey_take_exif(struct lb_image_survey *survey, const uint8_t *tiff, size_t size)
{
    enum { ORIENTATION = 274, SHORT = 3 };
    if (size < 8 || (memcmp(tiff, "MM", 2) != 0 && memcmp(tiff, "II", 2) != 0))
        return;
    uint64_t at = tiff_number(tiff, 4, 4);
    uint32_t count = at + 2 <= size ? tiff_number(tiff, at, 2) : 0;
    for (at += 2; count && at + 12 <= size && !survey->orientation; count--, at += 12)
        if (tiff_number(tiff, at, 2) == ORIENTATION && tiff_number(tiff, at + 2, 2) == SHORT &&
            tiff_number(tiff, at + 8, 2) <= 8)
            survey->orientation = tiff_number(tiff, at + 8, 2);
}

static bool has_at(const struct lb_image_survey *survey, size_t at, const char *signature)
{
    const size_t length = strlen(signature);
    return at + length <= survey->size && !memcmp(survey->bytes + at, signature, length);
}

lookback_result lb_image_survey(struct lb_image_survey *survey)
{
    if (has_at(survey, 0, "\x89PNG"))
        return lb_image_survey_png(survey);
    if (has_at(survey, 0, "\xFF\xD8"))
        return lb_image_survey_jpeg(survey);

    /* Files often have another format than their name says. */
    static const struct {
        const char *kind, *signature;
        size_t at;
    } others[] = {{"a GIF", "GIF8"},        {"a WebP", "WEBP", 8},     {"a BMP", "BM"},
                  {"a TIFF", "II*"},        {"a TIFF", "MM"},          {"an AVIF", "ftypavi", 4},
                  {"a HEIC", "ftyphei", 4}, {"a HEIC", "ftypmif1", 4}, {"a JPEG XL", "\xFF\x0A"},
                  {"a JPEG XL", "JXL ", 4}, {"a Photoshop", "8BPS"},   {"a DDS", "DDS "},
                  {"an SVG", "<svg"},       {"an SVG or XML", "<?xml"}};
    for (size_t i = 0; i < LB_COUNT(others); i++)
        if (has_at(survey, others[i].at, others[i].signature))
            return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "%s is %s file. Save it as PNG or JPEG.",
                           survey->name, others[i].kind);
    if (has_at(survey, 0, "version https://git-lfs"))
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED,
                       "%s is a Git LFS pointer, not a PNG or JPEG file. Run `git lfs pull`.",
                       survey->name);
    return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is not a PNG or JPEG file.", survey->name);
}
