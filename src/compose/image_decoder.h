/* stb_image, kept to one file and with no external names, as a game may have its own. */
#ifndef LB_IMAGE_DECODER_H
#define LB_IMAGE_DECODER_H

#include "compose/decoder_heap.h"
#include "compose/image_survey.h"

/* Decodes a file that has passed its survey, to RGBA with alpha not premultiplied, in the order of
 * its rows. `*rgba` lies in `heap`, which the caller empties even after a failure. Any thread. */
lookback_result lb_image_decoder_run(const struct lb_image_survey *survey,
                                     struct lb_decoder_heap *heap, const uint8_t **rgba);

#endif
