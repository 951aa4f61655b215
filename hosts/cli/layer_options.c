#include "cli/layer_options.h"
#include "agent/clip_size.h"
#include "cli/report.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOO_FAR "a number can be at most 99999"

/* ---- Parsing ---- */

/* Reads whole numbers with commas between them, and nothing else. Returns null, or the cure. */
static const char *read_coordinates(const char *text, int32_t *const *numbers, int count,
                                    const char *form)
{
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        if (end == text)
            return form;
        if (number < -MAX_COORDINATE || number > MAX_COORDINATE)
            return TOO_FAR;
        *numbers[i] = (int32_t)number;
        for (text = end; isspace((unsigned char)*text);)
            text++;
        if (i == count - 1)
            break;
        const bool is_width = i == 2;
        text = *text == ',' ? text + 1 : is_width ? skip_times_sign(text) : NULL;
        if (!text)
            return form;
    }
    return *text ? form : NULL;
}

/* An unquoted "1, 2" reaches us as "1,". */
static bool is_cut_short(const char *text)
{
    return text[0] && text[strlen(text) - 1] == ',';
}

const char *parse_redaction(const char *text, void *target)
{
    struct regions *redactions = &((struct layer_options *)target)->layers.redactions;
    struct region region = {0};
    const char *cure = read_coordinates(
        text, (int32_t *const[]){&region.x, &region.y, &region.width, &region.height}, 4,
        is_cut_short(text)
            ? "write X,Y,W,H without spaces, or in quotes"
            : "write the left, top, width and height in whole pixels, such as 0,600,400,120");
    if (cure)
        return cure;
    if (region.width <= 0 || region.height <= 0)
        return "the width and height must be above zero";
    if (redactions->count == MAX_REGIONS)
        return "there can be at most 64 redactions";
    redactions->list[redactions->count++] = region;
    return NULL;
}

const char *parse_overlay(const char *text, void *target)
{
    struct layer_options *options = target;
    struct regions *pictures = &options->layers.pictures;
    const char *form = is_cut_short(text)
                           ? "write IMAGE@X,Y without spaces, or in quotes"
                           : "write the file, @, and its left and top in whole pixels, such as "
                             "logo.png@16,16";
    const char *at = strrchr(text, '@'); /* the path may have others, as in logo@2x.png */
    if (!at || at == text)
        return form;
    struct region region = {0};
    const char *cure = read_coordinates(at + 1, (int32_t *const[]){&region.x, &region.y}, 2, form);
    if (cure)
        return cure;
    if (pictures->count == MAX_REGIONS)
        return "there can be at most 64 overlays";

    /* A space before the @ is part of the name only if there is such a file. */
    size_t length = (size_t)(at - text);
    const char **path = &options->paths[pictures->count];
    do
        cure = parse_path_prefix(text, length, path);
    while (!cure && access(*path, F_OK) != 0 && length > 1 && text[--length] == ' ');
    if (!cure)
        pictures->list[pictures->count++] = region;
    return cure;
}

/* ---- Loading ---- */

static int load_images(struct layer_options *options, lookback_image **images)
{
    /* Any desktop GPU can show this much, so no game starts only to have its frames dropped. */
    int64_t pixels_left = (int64_t)LOOKBACK_MAX_IMAGE_SIDE * LOOKBACK_MAX_IMAGE_SIDE;
    for (int i = 0; i < options->layers.pictures.count; i++) {
        if (lookback_image_load(options->paths[i], &images[i]) < 0)
            return report_failure("--overlay: %s", lookback_error_message());
        struct region *region = &options->layers.pictures.list[i];
        region->width = (int32_t)lookback_image_width(images[i]);
        region->height = (int32_t)lookback_image_height(images[i]);
        pixels_left -= (int64_t)region->width * region->height;
        if (pixels_left < 0)
            return report_failure("--overlay: with '%s' the images are too large together; they "
                                  "may have %dx%d pixels in all",
                                  options->paths[i], LOOKBACK_MAX_IMAGE_SIDE,
                                  LOOKBACK_MAX_IMAGE_SIDE);
    }
    return EXIT_SUCCESS;
}

static int check_inside(const struct layer_options *options, struct size clip)
{
    const char *bound = clip.width ? "" : "at most ";
    if (!clip.width)
        clip = (struct size){MAX_DEFAULT_WIDTH, MAX_DEFAULT_HEIGHT};
    char explanation[128];
    snprintf(explanation, sizeof explanation,
             "lies outside the clip, which is %s%ux%u; positions count the clip's pixels from its "
             "top left",
             bound, clip.width, clip.height);

    char text[REGION_TEXT_SIZE];
    const struct region *outside = regions_find_outside(&options->layers.redactions, clip);
    if (outside)
        return report_usage("--redact %s %s", region_text(outside, text), explanation);
    outside = regions_find_outside(&options->layers.pictures, clip);
    if (outside)
        return report_usage("--overlay '%s@%d,%d' %s",
                            options->paths[outside - options->layers.pictures.list], outside->x,
                            outside->y, explanation);
    return EXIT_SUCCESS;
}

int layer_options_load(struct layer_options *options, struct size clip, lookback_overlay **overlay)
{
    lookback_image *images[MAX_REGIONS] = {0};
    *overlay = NULL;
    int status = load_images(options, images);
    if (status == EXIT_SUCCESS)
        status = check_inside(options, (struct size){clip.width & ~1U, clip.height & ~1U});
    if (status == EXIT_SUCCESS && clip_layers_compose(&options->layers, images, NULL, overlay) < 0)
        status = report_failure("--overlay: %s", lookback_error_message());
    for (int i = 0; i < MAX_REGIONS; i++)
        lookback_image_release(images[i]);
    return status;
}

/* ---- Storing ---- */

/* On failure it sets errno. */
static bool copy_file(const char *from, const char *to)
{
    const int source = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source < 0)
        return false;
    const int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;
    for (size_t left = LOOKBACK_MAX_ASSET_BYTES; sent > 0 && left; left -= (size_t)sent)
        sent = sendfile(copy, source, NULL, left);
    const int error = errno;
    if (copy >= 0)
        close(copy);
    close(source);
    errno = error;
    return sent >= 0;
}

bool layer_options_store(const struct layer_options *options, const char *session_folder)
{
    for (int i = 0; i < options->layers.pictures.count; i++) {
        char copy[PATH_MAX];
        if (!clip_layers_picture_path(session_folder, i, copy) ||
            !copy_file(options->paths[i], copy)) {
            report_failure("cannot copy '%s' into '%s': %s", options->paths[i], session_folder,
                           strerror(errno));
            return false;
        }
    }
    return true;
}
