/* Walks an image file before it is decoded: for its size and orientation, for a clear reason to
 * refuse it, and for what the decoder would trust blindly. */
#ifndef LB_IMAGE_SURVEY_H
#define LB_IMAGE_SURVEY_H

#include "base/error.h"

#include <lookback/overlay.h>

struct lb_image_survey {
    const char *name; /* starts a sentence */
    const uint8_t *bytes;
    size_t size;

    uint32_t width, height; /* as stored */
    uint32_t orientation;   /* Exif's, from 2 to 8; anything less is upright */
    uint8_t *rewritten;     /* the caller frees it, even after a failure */
};

/* Given the first three fields, fills in the rest. `bytes` and `size` are then what to decode. */
lookback_result lb_image_survey(struct lb_image_survey *survey);

/* ---- For each format's file ---- */

#define LB_IMAGE_DAMAGED(survey, reason)                                                           \
    LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is damaged: %s.", (survey)->name, reason)

lookback_result lb_image_survey_png(struct lb_image_survey *survey);
lookback_result lb_image_survey_jpeg(struct lb_image_survey *survey);

lookback_result lb_image_survey_take_size(struct lb_image_survey *survey, uint32_t width,
                                          uint32_t height);
/* From its TIFF header on. Data that makes no sense is ignored, as viewers ignore it. */
void lb_image_survey_take_exif(struct lb_image_survey *survey, const uint8_t *tiff, size_t size);

#endif
