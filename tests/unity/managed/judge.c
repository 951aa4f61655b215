/* tests/support for P/Invoke: its footage, and the facts of a decoded clip. See Clip.cs. */
#include "support/clip.h"

/* Only C# calls these, so they have no header. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define EXPORT __attribute__((visibility("default")))

struct judged_clip {
    double seconds;
    int32_t width, height, frames, has_sound;
};

struct judged_frame {
    double time;
    int32_t barcode, flash;
};

EXPORT void judge_draw(uint8_t *rgba, int width, int height, int number, int64_t time_ns)
{
    fixture_draw(rgba, width, height, number, fixture_flashes_at(time_ns));
}

EXPORT void judge_sound(float *samples, int frames, int channels, int rate, int64_t time_ns)
{
    fixture_sound(samples, (size_t)frames, channels, rate, time_ns);
}

EXPORT clip *judge_open(const char *path, struct judged_clip *facts, const char **reason)
{
    clip *decoded = clip_try_decode(path, 0, reason);
    if (decoded)
        *facts = (struct judged_clip){decoded->video.duration, decoded->video.width,
                                      decoded->video.height, (int32_t)decoded->frame_count,
                                      decoded->audio.present};
    return decoded;
}

EXPORT void judge_close(clip *decoded)
{
    clip_free(decoded);
}

EXPORT void judge_frame(const clip *decoded, int index, struct judged_frame *facts)
{
    const clip_frame *frame = &decoded->frames[index];
    *facts = (struct judged_frame){frame->time, frame->barcode, frame->flash};
}

EXPORT void judge_color(const clip *decoded, int index, const area *where, rgb *color)
{
    *color = frame_color(&decoded->frames[index], *where);
}

/* RGBA, with the bottom row first. */
EXPORT void judge_pixels(const clip *decoded, int index, int width, int height, uint8_t *pixels)
{
    for (int i = 0; i < width * height; i++, pixels += 4) {
        const area where = {i % width, height - 1 - i / width, 1, 1};
        const rgb color = frame_color(&decoded->frames[index], where);
        pixels[0] = (uint8_t)color.r;
        pixels[1] = (uint8_t)color.g;
        pixels[2] = (uint8_t)color.b;
        pixels[3] = UINT8_MAX;
    }
}

EXPORT int judge_beeps(const clip *decoded, double *times, int capacity)
{
    return (int)clip_find_beeps(decoded, times, (size_t)capacity);
}

EXPORT int judge_flashes(const clip *decoded, double *times, int capacity)
{
    return (int)clip_find_flashes(decoded, times, (size_t)capacity);
}

EXPORT double judge_tone(const clip *decoded, double hertz, double from, double to)
{
    return clip_tone(decoded, 0, hertz, from, to);
}

/* Null past the last. */
EXPORT const char *judge_cue(const clip *decoded, int chapter, int index, double *start)
{
    const clip_cues *cues = chapter ? &decoded->chapters : &decoded->subtitles;
    if ((size_t)index >= cues->count)
        return NULL;
    *start = cues->items[index].start;
    return cues->items[index].text;
}

EXPORT const char *judge_tag(const clip *decoded, const char *key)
{
    return clip_tag(decoded, key);
}
