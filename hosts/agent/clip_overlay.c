#include "agent/clip_overlay.h"
#include "agent/problem.h"
#include "session/process.h"

#include <stdio.h>

bool clip_overlay_pins_size(const struct assignment *assignment)
{
    return assignment->settings.layers.redactions.count > 0;
}

bool clip_overlay_allows(const struct assignment *assignment, struct size clip)
{
    const struct region *outside =
        regions_find_outside(&assignment->settings.layers.redactions, clip);
    if (!outside)
        return true;
    char text[REGION_TEXT_SIZE];
    char reason[PROBLEM_SIZE];
    snprintf(reason, sizeof reason,
             "--redact %s lies outside its clip of %ux%u, and would hide nothing; correct it, give "
             "--size, or enlarge the window",
             region_text(outside, text), clip.width, clip.height);
    problem_set(reason);
    return false;
}

static void note_unseen_picture(const struct regions *pictures, struct size clip)
{
    const struct region *outside = regions_find_outside(pictures, clip);
    if (!outside)
        return;
    char reason[PROBLEM_SIZE];
    snprintf(reason, sizeof reason, "%d,%d lies outside its clip of %ux%u", outside->x, outside->y,
             clip.width, clip.height);
    print_once("an --overlay does not show for", reason);
}

lookback_result clip_overlay_create(const struct assignment *assignment, struct size clip,
                                    struct size window, lookback_overlay **overlay)
{
    static lookback_image *images[MAX_REGIONS]; /* kept for later recorders */
    const struct settings *settings = &assignment->settings;
    *overlay = NULL;
    for (int i = 0; i < settings->layers.pictures.count; i++) {
        char path[PATH_MAX] = "";
        clip_layers_picture_path(assignment->session_folder, i, path);
        const lookback_result result =
            images[i] ? LOOKBACK_OK : lookback_image_load(path, &images[i]);
        if (result < 0)
            return result;
    }
    note_unseen_picture(&settings->layers.pictures, clip);
    /* With --size the user has said which pixels they mean, whatever the window does. */
    const struct first_window first = {window, clip};
    return clip_layers_compose(&settings->layers, images, settings->options.width ? NULL : &first,
                               overlay);
}

void clip_overlay_watch(const struct assignment *assignment, struct size clip, struct size window)
{
    static bool warned;
    const struct settings *settings = &assignment->settings;
    if (warned || !settings->layers.redactions.count || settings->options.width ||
        size_equals(clip, (struct size){window.width & ~1U, window.height & ~1U}))
        return;
    warned = true;
    char reason[PROBLEM_SIZE];
    snprintf(reason, sizeof reason,
             "its window is %ux%u, but --redact counts the pixels of the clip, which stays %ux%u; "
             "--size sets that",
             window.width, window.height, clip.width, clip.height);
    print_once("check what is hidden in the clips of", reason);
}
