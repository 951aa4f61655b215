/* What --redact and --overlay draw into clips. Any thread. */
#ifndef SESSION_CLIP_LAYERS_H
#define SESSION_CLIP_LAYERS_H

#include "session/size.h"

#include <cJSON.h>
#include <limits.h>
#include <lookback/overlay.h>

enum { MAX_REGIONS = 64, MAX_COORDINATE = 99999, REGION_TEXT_SIZE = 64 };

/* In the clip's pixels, from its top left. */
struct region {
    int32_t x, y, width, height;
};

struct regions {
    int count;
    struct region list[MAX_REGIONS];
};

struct clip_layers {
    struct regions redactions;
    struct regions pictures; /* each as large as its image */
};

/* The first region that has no pixel in a clip of this size, or null. */
const struct region *regions_find_outside(const struct regions *regions, struct size clip);

/* Writes X,Y,W,H. */
const char *region_text(const struct region *region, char text[REGION_TEXT_SIZE]);

bool clip_layers_write(cJSON *settings, const struct clip_layers *layers);
/* False unless every region could be read. */
bool clip_layers_read(const cJSON *settings, struct clip_layers *layers);

/* Where a session keeps its copy of a picture's file. On failure it sets errno. */
bool clip_layers_picture_path(const char *session_folder, int index, char path[PATH_MAX]);

/* A window that fills its clip now, and may change size later. */
struct first_window {
    struct size size, clip;
};

/* Makes the overlay, which is null if there is nothing to draw. `images` has one for each picture.
 * With a `window`, redactions also follow what they cover in it. */
lookback_result clip_layers_compose(const struct clip_layers *layers, lookback_image *const *images,
                                    const struct first_window *window, lookback_overlay **overlay);

#endif
