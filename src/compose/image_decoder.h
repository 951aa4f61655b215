/* stb_image, kept to one file and with no external names, as a game may have its own. */
#ifndef LB_IMAGE_DECODER_H
#define LB_IMAGE_DECODER_H

#include "compose/image_survey.h"

/* Decodes a file that has passed its survey, to RGBA with alpha not premultiplied, in the order of
 * its rows. The caller frees `*rgba`. `name` starts a sentence. Any thread. */
lookback_result lb_image_decoder_run(const char *name, const uint8_t *bytes, size_t size,
                                     const struct lb_image_survey *survey, uint8_t **rgba);

#endif
