/* `lookback encode`: raw frames down the real GPU path, into one clip. The whole clip waits in the
 * ring, so this stops before the ring would evict anything. */
#include "agent/clip_size.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/layer_options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/raw_input.h"
#include "cli/report.h"
#include "cli/uploader.h"

#include <inttypes.h>
#include <unistd.h>

#define MAX_SECONDS (LOOKBACK_MAX_RING_NS / LOOKBACK_SECOND)
#define SMALLEST_RING_BYTES (UINT64_C(64) << 20)

static lookback_stats stats_of(const lookback_recorder *recorder)
{
    lookback_stats stats = {.struct_size = sizeof stats};
    lookback_get_stats(recorder, &stats);
    return stats;
}

/* A ring costs only what it holds, so ask for the largest that the machine could fill. */
static lookback_result create_recorder(lookback_options options, lookback_recorder **recorder)
{
    const uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    options.ring_ns = LOOKBACK_MAX_RING_NS;
    options.ring_bytes =
        memory / 2 < LOOKBACK_MAX_RING_BYTES ? memory / 2 : LOOKBACK_MAX_RING_BYTES;
    lookback_result result;
    do {
        result = lookback_create(&options, recorder);
        options.ring_bytes /= 2;
    } while (result == LOOKBACK_ERROR_NO_MEMORY && options.ring_bytes >= SMALLEST_RING_BYTES);
    return result;
}

/* Whether a clip of this many frames fits, judging by the bitrate and by the bytes so far. */
static bool check_room(const lookback_recorder *recorder, uint64_t frame_count)
{
    const lookback_stats stats = stats_of(recorder);
    if (frame_count > (uint64_t)MAX_SECONDS * stats.fps) {
        report_note("the input is too long: a clip holds %" PRId64 " s, which is %" PRId64
                    " frames at --fps %" PRIu32 "; split the input",
                    MAX_SECONDS, MAX_SECONDS * stats.fps, stats.fps);
        return false;
    }
    /* A ring evicts before it is quite full, and some frames are still on their way to it. */
    const uint64_t room = stats.ring_capacity / 4 * 3;
    if (stats.ring_bytes > room || frame_count * (stats.video_bitrate / 8) / stats.fps > room) {
        report_note("the clip would outgrow the %" PRIu64
                    " MiB of memory that it can have; lower --bitrate or split the input",
                    room >> 20);
        return false;
    }
    return true;
}

static bool feed(struct raw_input *input, struct uploader *uploader, lookback_recorder *recorder)
{
    const int64_t fps = stats_of(recorder).fps;
    struct progress progress = progress_begin(input->frame_count ? "encoding" : "frames encoded");
    enum raw_result result;
    while ((result = raw_input_read(input, uploader->pixels.data)) == RAW_FRAME) {
        const uint64_t count = input->frames_read;
        /* The default bitrate is known only after a frame, so the whole length is tried again. */
        if (!check_room(recorder, count > input->frame_count ? count : input->frame_count) ||
            !uploader_submit(uploader, (int64_t)(count - 1) * LOOKBACK_SECOND / fps))
            break;
        progress_update(&progress, count, input->frame_count);
    }
    progress_end(&progress);
    return result == RAW_END;
}

static bool check_nothing_lost(lookback_recorder *recorder, uint64_t frame_count)
{
    lookback_flush(recorder, LOOKBACK_FOREVER);
    const lookback_stats stats = stats_of(recorder);
    const uint64_t in_ring =
        (uint64_t)((stats.ring_ns * stats.fps + LOOKBACK_SECOND / 2) / LOOKBACK_SECOND);
    const uint64_t kept = in_ring < stats.frames_encoded ? in_ring : stats.frames_encoded;
    if (kept < frame_count)
        report_note("only %" PRIu64 " of the %" PRIu64 " frames came through the encoder; "
                    "try another --encoder",
                    kept, frame_count);
    return kept >= frame_count;
}

static int save(lookback_recorder *recorder, lookback_save_options options)
{
    options.struct_size = sizeof options;
    lookback_job *job;
    const lookback_result result = lookback_save(recorder, &options, &job);
    return result < 0 ? report_result(result) : finish_job(job);
}

/* A stream cannot be read again, so its frames are kept. They are not what was asked for, so they
 * get a name that replaces nothing. */
static void save_partial(lookback_recorder *recorder, const char *output)
{
    char *folder = folder_of(output);
    report_note("saving the frames before that under another name");
    save(recorder, (lookback_save_options){.directory = folder, .name = "lookback-partial"});
    free(folder);
}

static int encode(struct raw_input *input, lookback_recorder *recorder, const char *output)
{
    if (!check_room(recorder, input->frame_count))
        return EXIT_FAILURE;
    struct uploader uploader;
    int status = EXIT_FAILURE;
    if (uploader_create(&uploader, recorder, input->size) && feed(input, &uploader, recorder) &&
        check_nothing_lost(recorder, input->frames_read))
        status = save(recorder, (lookback_save_options){.path = output});
    else if (input->frame_count == 0 && stats_of(recorder).frames_captured > 0)
        save_partial(recorder, output);
    uploader_destroy(&uploader);
    return status;
}

static int encode_input(struct raw_input *input, lookback_options video, const char *output)
{
    if (raw_input_is_at(input, output))
        return report_usage("'%s' is the input; name another file with -o", output);
    lookback_recorder *recorder;
    const lookback_result result = create_recorder(video, &recorder);
    if (result < 0)
        return report_result(result);
    const int status = encode(input, recorder, output);
    lookback_destroy(recorder);
    return status;
}

int command_encode(int argc, char **argv)
{
    struct pixel_size size = {0};
    const char *output = NULL;
    struct layer_options drawing = {0};
    lookback_options video = {
        .struct_size = sizeof video,
        .flags = LOOKBACK_OFFLINE | LOOKBACK_NO_AUDIO,
        .log = report_log,
    };
    const struct cli_option options[] = {
        {"input-size", "WxH", parse_source_size, &size, "the size of each frame of INPUT"},
        {"output", "FILE", parse_path, &output, "the clip", 'o'},
        LAYER_OPTIONS(&drawing),
        {0},
    };
    const struct cli_syntax syntax = {
        .synopsis = "--input-size WxH [OPTIONS] INPUT -o FILE",
        .description = "Uploads raw RGBA frames, top row first, and records them as it would a\n"
                       "game's. INPUT is a file, a FIFO, or - for standard input. Every frame is\n"
                       "kept and --fps is their rate, for up to an hour. Prints the clip's path.",
        .options = options,
        .video = &video,
        .operand = "INPUT",
    };
    const char *path = parse_arguments(&syntax, argc, argv)[0];
    if (!size.width)
        return report_usage("raw frames do not say their size; add --input-size WxH");
    if (!output)
        return report_usage("the clip needs a name; add -o FILE");

    /* First, because opening a FIFO waits for its writer and then commits it. */
    const struct size clip = video.width ? (struct size){video.width, video.height}
                                         : clip_size_for((struct size){size.width, size.height});
    int status = check_output(output);
    if (status == EXIT_SUCCESS)
        status = layer_options_load(&drawing, clip, &video.overlay);
    if (status != EXIT_SUCCESS)
        return status;
    struct raw_input input;
    status =
        raw_input_open(&input, path, size) ? encode_input(&input, video, output) : EXIT_FAILURE;
    raw_input_close(&input);
    lookback_overlay_release(video.overlay);
    return status;
}
