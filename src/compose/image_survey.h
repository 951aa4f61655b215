/* Walks an image file before it is decoded: for its size and orientation, for a clear reason to
 * refuse it, and for what the decoder would trust blindly. */
#ifndef LB_IMAGE_SURVEY_H
#define LB_IMAGE_SURVEY_H

#include <lookback/overlay.h>

struct lb_image_survey {
    uint32_t width, height; /* as stored */
    uint32_t orientation;   /* Exif's, from 1 to 8 */
};

/* `name` starts a sentence. */
lookback_result lb_image_survey(const char *name, const uint8_t *bytes, size_t size,
                                struct lb_image_survey *survey);

#endif
