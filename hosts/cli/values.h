/* Option values, as people type them. None accepts zero, which the library would take for its
 * default. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include <stddef.h>
#include <stdint.h>

/* Stores the value in `target` and returns null, or else returns a sentence with the cure, which
 * lasts until the next call. Main thread only. */
typedef const char *value_parser(const char *text, void *target);

struct pixel_size {
    uint32_t width, height;
};

value_parser parse_flag;        /* bool; `text` is null */
value_parser parse_text;        /* const char *, not empty */
value_parser parse_path;        /* likewise, with a leading ~ as the home folder */
value_parser parse_source_size; /* struct pixel_size: 1280x720, 1280X720, 1280×720 */
value_parser parse_clip_size;   /* lookback_options: likewise, into width and height */
value_parser parse_fps;         /* uint32_t: 30 */
value_parser parse_bitrate;     /* uint32_t bit/s: 2500k, 2.5M, 2500kbps, 2500000 */
value_parser parse_duration;    /* int64_t nanoseconds: 3.4, 3.4s, 500ms, 2min */
value_parser parse_ring_length; /* likewise, within the ring's limits */
value_parser parse_byte_size;   /* uint64_t: 10M and 10MB are powers of ten, 10MiB of two */

/* Like parse_path(), for the first `length` bytes. */
const char *parse_path_prefix(const char *text, size_t length, const char **path);

/* Returns what follows an x, X, × or *, or null. `text` may be null. */
const char *skip_times_sign(const char *text);

#endif
