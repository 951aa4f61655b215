/* The decoder overruns its Huffman tables if one is too long or missing, invents the pixels of a
 * file that has too few, and runs any number of scans. The syntax is in ITU-T T.81, annex B. */
#include "compose/image_survey.h"

#include "compose/asset_file.h"

#include <stdbool.h>
#include <string.h>

enum {
    BASELINE = 0xC0,
    PROGRESSIVE = 0xC2,
    HUFFMAN_TABLES = 0xC4,
    LAST_FRAME_KIND = 0xCF,
    FIRST_RESTART = 0xD0,
    LAST_RESTART = 0xD7,
    END = 0xD9,
    SCAN = 0xDA,
    EXIF = 0xE1,
    MOST_SCANS = 64 /* encoders write about ten */
};

struct progress {
    bool progressive;
    bool has_table[2][16]; /* DC and AC */
    unsigned scans;
    size_t coded_bytes;
};

/* Steps past coded data and the marker after it, which it returns; zero at the end of the file. */
static unsigned next_marker(const struct lb_image_survey *file, size_t *at)
{
    for (; *at + 2 <= file->size; ++*at) {
        const unsigned marker = file->bytes[*at + 1];
        if (file->bytes[*at] == 0xFF && marker && marker != 0xFF &&
            (marker < FIRST_RESTART || marker > LAST_RESTART)) {
            *at += 2;
            return marker;
        }
    }
    return 0;
}

static bool read_tables(struct progress *seen, const uint8_t *data, size_t size)
{
    while (size) {
        if (size < 17 || data[0] >> 4 > 1)
            return false;
        size_t codes = 0;
        for (int length = 1; length <= 16; length++)
            codes += data[length];
        if (codes > 256 || 17 + codes > size)
            return false;
        seen->has_table[data[0] >> 4][data[0] & 15] = true;
        data += 17 + codes;
        size -= 17 + codes;
    }
    return true;
}

static bool scan_has_its_tables(const struct progress *seen, const uint8_t *data, size_t size)
{
    if (!size || size != 4 + 2 * (size_t)data[0])
        return false;
    /* A scan of several components is decoded as DC, whatever it says. */
    const bool dc_alone = seen->progressive && (data[size - 3] == 0 || data[0] > 1);
    const bool needs_dc = !seen->progressive || (dc_alone && data[size - 1] >> 4 == 0);
    for (size_t at = 2; at < size - 3; at += 2)
        if ((needs_dc && !seen->has_table[0][data[at] >> 4]) ||
            (!dc_alone && !seen->has_table[1][data[at] & 15]))
            return false;
    return true;
}

static lookback_result read_frame(struct lb_image_survey *survey, unsigned marker,
                                  const uint8_t *data, size_t size)
{
    if (size < 6 || survey->width)
        return LB_IMAGE_DAMAGED(survey, "its header makes no sense");
    if (marker > PROGRESSIVE || data[0] != 8)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "%s is an arithmetic-coded, lossless or 12-bit JPEG file. Save it as PNG or "
                       "as ordinary JPEG.",
                       survey->name);
    return lb_image_survey_take_size(survey, lb_big16(data + 3), lb_big16(data + 1));
}

static lookback_result read_segment(struct lb_image_survey *survey, struct progress *seen,
                                    unsigned marker, const uint8_t *data, size_t size)
{
    if (marker == HUFFMAN_TABLES) {
        if (!read_tables(seen, data, size))
            return LB_IMAGE_DAMAGED(survey, "a Huffman table makes no sense");
    } else if (marker >= BASELINE && marker <= LAST_FRAME_KIND) {
        seen->progressive = marker == PROGRESSIVE;
        return read_frame(survey, marker, data, size);
    } else if (marker == SCAN) {
        if (!survey->width || !scan_has_its_tables(seen, data, size))
            return LB_IMAGE_DAMAGED(survey, "its header or a Huffman table is missing");
        if (++seen->scans > MOST_SCANS)
            return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s has more scans than the limit of %d.",
                           survey->name, MOST_SCANS);
    } else if (marker == EXIF && size >= 6 && !memcmp(data, "Exif", 5)) {
        lb_image_survey_take_exif(survey, data + 6, size - 6);
    }
    return LOOKBACK_OK;
}

lookback_result lb_image_survey_jpeg(struct lb_image_survey *survey)
{
    struct progress seen = {0};
    for (size_t at = 2;;) {
        const size_t start = at;
        const unsigned marker = next_marker(survey, &at);
        seen.coded_bytes += marker ? at - 2 - start : 0;
        if (marker == END)
            break;
        const size_t length = marker && at + 2 <= survey->size ? lb_big16(survey->bytes + at) : 0;
        if (length < 2 || at + length > survey->size)
            return LB_IMAGE_DAMAGED(survey, "it is cut short");
        LB_TRY(read_segment(survey, &seen, marker, survey->bytes + at + 2, length - 2));
        at += length;
    }
    /* Each block of 8 x 8 takes at least a bit. */
    if (!seen.scans || seen.coded_bytes * 8 * 64 < (size_t)survey->width * survey->height)
        return LB_IMAGE_DAMAGED(survey, "it has fewer pixels than its header says");
    return LOOKBACK_OK;
}
