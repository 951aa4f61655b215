/* How a source frame becomes the clip's picture, for any graphics API. */
#ifndef LB_PICTURE_H
#define LB_PICTURE_H

#include "core/settings.h"

/* What sampling the source yields. */
enum lb_transfer {
    LB_TRANSFER_ENCODED,
    LB_TRANSFER_LINEAR,
    LB_TRANSFER_HDR_LINEAR,
    LB_TRANSFER_PQ
};

/* The layout is that of `Picture` in shaders/picture.glsl. */
struct lb_picture {
    int32_t left, top, right, bottom; /* the picture within the clip, all even; the rest is black */
    /* Clip pixel P is centred on source position origin + (P - (left, top) + 0.5) * step. */
    float origin[2], step[2];
    float radius[2]; /* of the filter, in source pixels; 1 interpolates linearly */
    float source_size[2];
    uint32_t transfer; /* enum lb_transfer */
    float to_white;    /* HDR: scales linear light so that paper white is 1 */
    float peak;        /* HDR: on that scale, what becomes full white */
    uint32_t samples;
};

/* Fits and centres an SDR frame with one sample in each pixel. */
struct lb_picture lb_fit_picture(struct lb_size source, struct lb_size clip, bool bottom_up);

/* Whether each clip pixel is one source pixel. */
bool lb_picture_is_unscaled(const struct lb_picture *picture);

/* How a format's numbers reach the shader. */
enum lb_storage { LB_STORAGE_UNORM, LB_STORAGE_SRGB, LB_STORAGE_FLOAT };

/* Whether each clip pixel is one source pixel, just as it is stored. */
bool lb_picture_is_plain(const struct lb_picture *picture, enum lb_storage storage);

lookback_result lb_picture_set_color(struct lb_picture *picture, enum lb_storage storage,
                                     lookback_color color, float white_nits, float peak_nits);

/* Checks the pitch of rows with four bytes a pixel, and gives it its default. */
lookback_result lb_settle_pitch(uint32_t *pitch, uint32_t width);

#endif
