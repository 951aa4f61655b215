#include "agent/clip_size.h"

enum { TINY_AREA = 96 * 96, TINY_SECONDS = 10 };

static uint32_t clip_side(uint64_t pixels)
{
    return pixels < LOOKBACK_MIN_CLIP_SIDE ? LOOKBACK_MIN_CLIP_SIDE : (uint32_t)pixels & ~1U;
}

struct size clip_size_for(struct size window)
{
    uint64_t width = window.width;
    uint64_t height = window.height;
    if (width <= MAX_DEFAULT_WIDTH && height <= MAX_DEFAULT_HEIGHT)
        return (struct size){clip_side(width), clip_side(height)};
    if (width * MAX_DEFAULT_HEIGHT >= height * MAX_DEFAULT_WIDTH)
        return (struct size){MAX_DEFAULT_WIDTH, clip_side(height * MAX_DEFAULT_WIDTH / width)};
    return (struct size){clip_side(width * MAX_DEFAULT_HEIGHT / height), MAX_DEFAULT_HEIGHT};
}

static uint64_t area(struct size size)
{
    return (uint64_t)size.width * size.height;
}

bool clip_size_is_outgrown(struct size clip, struct size wanted)
{
    return area(wanted) * 5 >= area(clip) * 6;
}

bool clip_size_is_false_start(const lookback_stats *stats, struct size clip, struct size wanted)
{
    if (size_equals(clip, wanted) || area(wanted) < TINY_AREA)
        return false;
    /* Frames and not time, since a splash screen may present once and then stay for long. */
    uint64_t negligible = area(clip) < TINY_AREA ? TINY_SECONDS * stats->fps : stats->fps / 4;
    return stats->frames_captured <= negligible;
}
