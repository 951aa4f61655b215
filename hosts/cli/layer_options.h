/* --overlay and --redact, which `run` and `encode` share. */
#ifndef CLI_LAYER_OPTIONS_H
#define CLI_LAYER_OPTIONS_H

#include "cli/values.h"
#include "session/clip_layers.h"

/* Starts zeroed. */
struct layer_options {
    struct clip_layers layers;      /* pictures have no size until they are loaded */
    const char *paths[MAX_REGIONS]; /* of the pictures; they last as long as the arguments */
};

value_parser parse_overlay;   /* struct layer_options: logo.png@16,16 */
value_parser parse_redaction; /* likewise: 0,600,400,120 or 0,600,400x120 */

/* Two entries for a table of options. */
// clang-format off
#define LAYER_OPTIONS(target) \
    {"overlay", "IMAGE@X,Y", parse_overlay, target, \
     "draw a PNG or JPEG at this pixel of the clip; may be repeated"}, \
    {"redact", "X,Y,W,H", parse_redaction, target, \
     "black out these pixels of the clip; may be repeated"}
// clang-format on

/* Reads the images, checks that everything would show in a clip of this size, and makes the
 * overlay, which is null if there is nothing to draw. A size of zero is any default size. Prints
 * the reason for a failure, and returns the exit status. */
int layer_options_load(struct layer_options *options, struct size clip, lookback_overlay **overlay);

/* Copies the pictures' files into a session, so that the game needs neither their folder nor that
 * they stay as they are. Prints the reason for a failure. */
bool layer_options_store(const struct layer_options *options, const char *session_folder);

#endif
