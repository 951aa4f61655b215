/* The session's --redact and --overlay, for one recorder. Worker only. */
#ifndef AGENT_CLIP_OVERLAY_H
#define AGENT_CLIP_OVERLAY_H

#include "agent/recording.h"

/* Whether the clip must keep its size: in a larger one, a redaction would cover something else. */
bool clip_overlay_pins_size(const struct assignment *assignment);

/* False, with the problem set, if a redaction would hide nothing of a clip of this size. It was
 * meant for another, so this one must not be recorded. */
bool clip_overlay_allows(const struct assignment *assignment, struct size clip);

/* Makes the overlay, which is null if there is nothing to draw. After an error nothing may be
 * recorded. */
lookback_result clip_overlay_create(const struct assignment *assignment, struct size clip,
                                    struct size window, lookback_overlay **overlay);

/* Warns, once, if there are redactions and the window's pixels are not the clip's. */
void clip_overlay_watch(const struct assignment *assignment, struct size clip, struct size window);

#endif
