/* The clip's size when the user gives none. One recorder has one size, so changing it takes a new
 * recorder. */
#ifndef AGENT_CLIP_SIZE_H
#define AGENT_CLIP_SIZE_H

#include "session/size.h"

#include <lookback/lookback.h>
#include <stdbool.h>

enum { MAX_DEFAULT_WIDTH = 1920, MAX_DEFAULT_HEIGHT = 1080 };

/* The window's size, fitted into that and made even. */
struct size clip_size_for(struct size window);

/* Whether `wanted` has enough more pixels to be worth a new recorder. */
bool clip_size_is_outgrown(struct size clip, struct size wanted);

/* Whether the recorder with these statistics has seen only a momentary or tiny first window, and
 * should start again at the size wanted now. */
bool clip_size_is_false_start(const lookback_stats *stats, struct size clip, struct size wanted);

#endif
