#include "cli/values.h"

#include <lookback/lookback.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* A table of these ends with a null name. */
struct unit {
    const char *name;
    double factor;
};

__attribute__((format(printf, 1, 2))) static const char *cure(const char *format, ...)
{
    static char sentence[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    return sentence;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads a plain decimal and returns what follows it, or null. strtod() alone would also take
 * signs, exponents, "nan" and hexadecimal, which "0x720" looks like. */
static const char *read_number(const char *text, double *number)
{
    text = skip_spaces(text);
    char digits[64];
    size_t length = strspn(text, DIGITS ".");
    if (length == 0 || length >= sizeof digits)
        return NULL;
    memcpy(digits, text, length);
    digits[length] = '\0';
    char *end = NULL;
    *number = strtod(digits, &end);
    return *end ? NULL : skip_spaces(text + length);
}

static const struct unit *find_unit(const struct unit *units, const char *name)
{
    for (; name && units->name; units++) {
        if (strcasecmp(units->name, name) == 0)
            return units;
    }
    return NULL;
}

const char *parse_flag(const char *text, void *target)
{
    (void)text;
    *(bool *)target = true;
    return NULL;
}

const char *parse_text(const char *text, void *target)
{
    if (!text[0])
        return "it cannot be empty";
    *(const char **)target = text;
    return NULL;
}

/* A shell leaves the tilde in --dir=~/Videos and in "~/My Videos". */
const char *parse_path_prefix(const char *text, size_t length, const char **path)
{
    static struct copy {
        struct copy *next;
        char text[];
    } * copies; /* they last as long as the arguments */

    const bool has_tilde = length && text[0] == '~' && (length == 1 || text[1] == '/');
    const char *home = has_tilde ? getenv("HOME") : "";
    if (!home || (has_tilde && !home[0]))
        return "HOME is not set, so write the whole path in place of ~";
    const size_t size = strlen(home) + length + 1;
    struct copy *copy = malloc(sizeof *copy + size);
    if (!copy)
        return "out of memory";
    snprintf(copy->text, size, "%s%.*s", home, (int)(length - has_tilde), text + has_tilde);
    copy->next = copies;
    copies = copy;
    return parse_text(copy->text, path);
}

const char *parse_path(const char *text, void *target)
{
    return parse_path_prefix(text, strlen(text), target);
}

const char *skip_times_sign(const char *text)
{
    static const char *const signs[] = {"x", "X", "×", "*"};
    for (size_t i = 0; text && i < sizeof signs / sizeof signs[0]; i++) {
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return text + strlen(signs[i]);
    }
    return NULL;
}

static const char *read_size(const char *text, int least, int most, struct pixel_size *size)
{
    double width = 0;
    double height = 0;
    const char *rest = skip_times_sign(read_number(text, &width));
    if (rest)
        rest = read_number(rest, &height);
    if (!rest || *rest || strchr(text, '.'))
        return "write the width and height in pixels, such as 1280x720";
    if (fmin(width, height) < least || fmax(width, height) > most)
        return cure("each side must be from %d to %d pixels", least, most);
    *size = (struct pixel_size){(uint32_t)width, (uint32_t)height};
    return NULL;
}

const char *parse_source_size(const char *text, void *target)
{
    return read_size(text, 1, LOOKBACK_MAX_SOURCE_SIDE, target);
}

const char *parse_clip_size(const char *text, void *target)
{
    struct pixel_size size = {0};
    const char *problem = read_size(text, LOOKBACK_MIN_CLIP_SIDE, LOOKBACK_MAX_CLIP_SIDE, &size);
    if (problem)
        return problem;
    lookback_options *options = target;
    options->width = size.width;
    options->height = size.height;
    return NULL;
}

const char *parse_fps(const char *text, void *target)
{
    static const struct unit units[] = {{"", 1}, {"fps", 1}, {"Hz", 1}, {0}};
    double fps = 0;
    if (!find_unit(units, read_number(text, &fps)) || fps < 1 || fps > LOOKBACK_MAX_FPS)
        return cure("write a whole number of frames a second, from 1 to %d", LOOKBACK_MAX_FPS);
    if (fps != floor(fps))
        return cure("the rate must be a whole number, such as %.0f", round(fps));
    *(uint32_t *)target = (uint32_t)fps;
    return NULL;
}

const char *parse_bitrate(const char *text, void *target)
{
    static const struct unit units[] = {
        {"", 1},       {"bps", 1},    {"b/s", 1},      {"bit", 1},
        {"bit/s", 1},  {"k", 1e3},    {"M", 1e6},      {"kbps", 1e3},
        {"kb/s", 1e3}, {"kbit", 1e3}, {"kbit/s", 1e3}, {"Mbps", 1e6},
        {"Mb/s", 1e6}, {"Mbit", 1e6}, {"Mbit/s", 1e6}, {0}};
    double number = 0;
    const char *name = read_number(text, &number);
    const struct unit *unit = find_unit(units, name);
    if (!unit)
        return "write bits a second, such as 2500k or 2.5M";
    if (strchr(name, 'B'))
        return "a capital B means bytes; write bits a second, such as 2500k or 2.5M";

    double rate = round(number * unit->factor);
    if (!name[0] && number > 0 && rate < LOOKBACK_MIN_VIDEO_BITRATE)
        return cure("it needs a unit, such as %g%s", number, number < 100 ? "M" : "k");
    if (rate < LOOKBACK_MIN_VIDEO_BITRATE || rate > LOOKBACK_MAX_VIDEO_BITRATE)
        return cure("the bitrate must be from %dk to %dM", LOOKBACK_MIN_VIDEO_BITRATE / 1000,
                    LOOKBACK_MAX_VIDEO_BITRATE / 1000000);
    *(uint32_t *)target = (uint32_t)rate;
    return NULL;
}

static const char *read_duration(const char *text, int64_t least_ns, int64_t *duration_ns)
{
    static const struct unit units[] = {{"", 1},   {"s", 1},    {"sec", 1},  {"ms", 1e-3},
                                        {"m", 60}, {"min", 60}, {"h", 3600}, {0}};
    double number = 0;
    const struct unit *unit = find_unit(units, read_number(text, &number));
    if (!unit)
        return "write seconds, such as 30 or 3.4, or add a unit, as in 500ms or 2min";
    double nanoseconds = round(number * unit->factor * LOOKBACK_SECOND);
    if (nanoseconds < (double)least_ns || nanoseconds > (double)LOOKBACK_MAX_RING_NS)
        return cure("it must be from %g to %g seconds", (double)least_ns / LOOKBACK_SECOND,
                    (double)LOOKBACK_MAX_RING_NS / LOOKBACK_SECOND);
    *duration_ns = (int64_t)nanoseconds;
    return NULL;
}

const char *parse_duration(const char *text, void *target)
{
    return read_duration(text, LOOKBACK_MILLISECOND, target);
}

const char *parse_ring_length(const char *text, void *target)
{
    return read_duration(text, LOOKBACK_MIN_RING_NS, target);
}

const char *parse_byte_size(const char *text, void *target)
{
    static const struct unit units[] = {
        {"", 1},     {"B", 1},        {"k", 1e3}, {"kB", 1e3}, {"KiB", 0x1p10}, {"M", 1e6},
        {"MB", 1e6}, {"MiB", 0x1p20}, {"G", 1e9}, {"GB", 1e9}, {"GiB", 0x1p30}, {0}};
    double number = 0;
    const char *name = read_number(text, &number);
    const struct unit *unit = find_unit(units, name);
    if (!unit)
        return "write a size, such as 10M, 10MB or 10MiB";

    double bytes = round(number * unit->factor);
    /* No clip is this small, so a bare number like it meant something larger. */
    if (!name[0] && number > 0 && bytes < 1000)
        return cure("it needs a unit, such as %gM", number);
    if (bytes < 1 || bytes > 1e12)
        return "the size must be above zero and at most 1000G";
    *(uint64_t *)target = (uint64_t)bytes;
    return NULL;
}
