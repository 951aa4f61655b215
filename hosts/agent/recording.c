/* When the window outgrows the clip, a second recorder of the larger size runs beside the first. It
 * takes the first one's place only when it holds as much footage, so none is lost. */
#include "agent/recording.h"
#include "agent/clip_overlay.h"
#include "agent/clip_size.h"
#include "agent/focus.h"
#include "agent/metadata.h"
#include "agent/problem.h"
#include "agent/record_file.h"
#include "agent/remote.h"
#include "session/folder.h"
#include "session/process.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SUCCESSOR_RING_FILE PROCESS_RING_FILE ".next"
/* A window that is being dragged to a new size passes through many. */
#define SETTLE_NS (500 * LOOKBACK_MILLISECOND)
/* A game that never stops resizing must still get recorded. */
enum { MAX_FALSE_STARTS = 3 };

struct take {
    lookback_recorder *recorder;
    void *source;
    struct size size;
    struct size window; /* when that was chosen */
    char ring_path[PATH_MAX];
};

/* Held through slow work, so never taken by a present. It guards all below. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct take current;
static struct take successor;
static struct gpu *bound_gpu;
static uint32_t bound_family;
static bool binding_failed; /* not tried again until the target moves */
static bool growing_failed; /* not tried again */
static int false_starts;
static uint64_t frames_seen;
static struct record_file record_file; /* of `current`; it keeps its name over a false start */

/* Shows `current` and `successor` to the other threads. What they no longer hold can then be
 * destroyed. */
static void publish_takes(void)
{
    if (bound_gpu)
        bound_gpu->api->set_sources(bound_gpu, bound_family,
                                    (void *const[]){current.source, successor.source});
    remote_set_recorders(current.recorder, successor.recorder);
}

static lookback_stats stats_of(const struct take *take)
{
    lookback_stats stats = {.struct_size = sizeof stats};
    if (take->recorder)
        lookback_get_stats(take->recorder, &stats);
    return stats;
}

/* An error in a successor is shown like any other, and ends when the next frame is captured. */
static void log_message(void *user, lookback_log_level level, const char *message)
{
    (void)user;
    if (level == LOOKBACK_LOG_ERROR)
        problem_set(message);
    else if (level == LOOKBACK_LOG_WARNING)
        print_once("while recording", message);
}

static void start_record_file(const struct assignment *assignment, lookback_recorder *recorder)
{
    if (assignment->settings.record)
        record_file_start(&record_file, recorder, assignment->session_folder,
                          assignment->settings.record);
}

/* Gives the take whichever it lacks of a recorder and a source. Returns null, or else why not. */
static const char *open_take(struct take *take, const struct assignment *assignment)
{
    if (!take->recorder) {
        lookback_options options = assignment->settings.options;
        options.width = take->size.width;
        options.height = take->size.height;
        options.ring_path = take->ring_path;
        options.log = log_message;
        lookback_result result =
            clip_overlay_create(assignment, take->size, take->window, &options.overlay);
        if (result == LOOKBACK_OK)
            result = lookback_create(&options, &take->recorder);
        lookback_overlay_release(options.overlay);
        if (result < 0)
            return lookback_error_message();
        if (take == &current)
            start_record_file(assignment, take->recorder);
    }
    metadata_apply(take->recorder, &assignment->settings, bound_gpu->name);
    const char *failure =
        bound_gpu->api->create_source(bound_gpu, bound_family, take->recorder, &take->source);
    publish_takes();
    return failure;
}

static void destroy_source(void *source)
{
    if (source)
        bound_gpu->api->destroy_source(bound_gpu, source);
}

static void close_take(struct take *take)
{
    lookback_recorder *recorder = take->recorder;
    void *source = take->source;
    take->recorder = NULL;
    take->source = NULL;
    publish_takes();
    destroy_source(source);
    lookback_destroy(recorder);
}

static void discard_take(struct take *take)
{
    if (!take->recorder)
        return;
    close_take(take);
    unlink(take->ring_path);
}

static void bind_sources(struct gpu *gpu, uint32_t family)
{
    void *sources[] = {current.source, successor.source};
    current.source = successor.source = NULL;
    publish_takes();
    destroy_source(sources[0]);
    destroy_source(sources[1]);
    bound_gpu = gpu;
    bound_family = family;
    binding_failed = false;
}

static void open_current(const struct assignment *assignment, struct size wanted,
                         struct size window)
{
    lookback_stats stats = stats_of(&current);
    if (current.recorder && false_starts < MAX_FALSE_STARTS &&
        clip_size_is_false_start(&stats, current.size, wanted)) {
        false_starts++;
        binding_failed = false;
        discard_take(&successor);
        discard_take(&current);
    }
    if (!current.recorder) {
        if (!clip_overlay_allows(assignment, wanted))
            return;
        current.size = wanted;
        current.window = window;
    }
    const char *failure = current.source || binding_failed ? NULL : open_take(&current, assignment);
    if (failure) {
        binding_failed = true;
        problem_set(failure);
    }
}

static void stop_growing(const char *reason)
{
    print_once("keeping the clip's size for", reason);
    growing_failed = true;
    discard_take(&successor);
}

static void open_successor(const struct assignment *assignment, struct size wanted, bool settled)
{
    if (settled &&
        clip_size_is_outgrown(successor.recorder ? successor.size : current.size, wanted))
        discard_take(&successor);
    else if (!successor.recorder || successor.source)
        return;
    if (!successor.recorder)
        successor.size = wanted;
    const char *failure = open_take(&successor, assignment);
    if (failure)
        stop_growing(failure);
}

static void promote_successor(const struct assignment *assignment)
{
    lookback_stats next = stats_of(&successor);
    if (next.state == LOOKBACK_STATE_FAILED) {
        stop_growing("recording at the larger size failed");
        return;
    }
    if (next.ring_ns == 0 || (next.ring_ns < assignment->settings.options.ring_ns &&
                              next.ring_ns < stats_of(&current).ring_ns))
        return;
    /* A save finds one whole ring or the other, and keeps the one it has opened. */
    if (rename(successor.ring_path, current.ring_path) != 0) {
        stop_growing(strerror(errno));
        return;
    }
    /* The next file starts before this one ends, so no frame falls between them. */
    struct record_file replaced_file = record_file;
    record_file = (struct record_file){0};
    start_record_file(assignment, successor.recorder);

    lookback_recorder *replaced = current.recorder;
    void *replaced_source = current.source;
    current.recorder = successor.recorder;
    current.source = successor.source;
    current.size = successor.size;
    successor.recorder = NULL;
    successor.source = NULL;
    publish_takes();
    destroy_source(replaced_source);
    lookback_destroy(replaced);
    record_file_close(&replaced_file);
}

static void follow_target(const struct assignment *assignment, const struct target *target)
{
    if (target->gpu != bound_gpu || target->family != bound_family)
        bind_sources(target->gpu, target->family);
    const lookback_options *options = &assignment->settings.options;
    struct size wanted = options->width ? (struct size){options->width, options->height}
                                        : clip_size_for(target->size);
    open_current(assignment, wanted, target->size);
    if (current.source)
        clip_overlay_watch(assignment, current.size, target->size);
    if (current.source && !growing_failed && !clip_overlay_pins_size(assignment))
        open_successor(assignment, wanted, lookback_now() - target->since_ns >= SETTLE_NS);
    if (successor.source)
        promote_successor(assignment);
}

bool recording_tend(const struct assignment *assignment)
{
    pthread_mutex_lock(&lock);
    /* Read under the lock, which keeps the target's GPU from being destroyed. */
    struct target target = focus_get_target();
    if (!path_join(current.ring_path, assignment->process_folder, PROCESS_RING_FILE) ||
        !path_join(successor.ring_path, assignment->process_folder, SUCCESSOR_RING_FILE))
        problem_set("the path of its session is too long");
    else if (target.gpu)
        follow_target(assignment, &target);
    record_file_tend(&record_file);

    lookback_stats stats = stats_of(&current);
    bool progressed =
        stats.frames_captured > frames_seen && stats.state == LOOKBACK_STATE_RECORDING;
    frames_seen = stats.frames_captured;
    pthread_mutex_unlock(&lock);
    return progressed;
}

void recording_close(void)
{
    pthread_mutex_lock(&lock);
    close_take(&current);
    record_file_close(&record_file);
    discard_take(&successor);
    pthread_mutex_unlock(&lock);
}

void recording_release_gpu(const struct gpu *gpu)
{
    pthread_mutex_lock(&lock);
    focus_forget_gpu(gpu);
    if (bound_gpu == gpu)
        bind_sources(NULL, 0);
    pthread_mutex_unlock(&lock);
}
