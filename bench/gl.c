/* bench-gl: one recorder, live, on OpenGL, in a process of its own. bench/run drives it. */
#include "cli/arguments.h"
#include "gl_recorder.h"
#include "meters.h"

#include <inttypes.h>
#include <string.h>

#define WARM_UP_NS LOOKBACK_SECOND

static const char *parse_recorder(const char *text, void *target)
{
    static const gl_recorder *const kinds[] = {&gl_lookback_texture,
                                               &gl_lookback_overlaid,
                                               &gl_lookback_framebuffer,
                                               &gl_lookback_copying,
                                               &gl_lookback_itemised,
                                               &gl_read_pixels,
                                               &gl_readback,
                                               NULL};
    for (const gl_recorder *const *kind = kinds; *kind; kind++) {
        if (strcmp(text, (*kind)->name) == 0) {
            *(const gl_recorder **)target = *kind;
            return NULL;
        }
    }
    return "use texture, overlaid, framebuffer, copying, itemised, read-pixels or readback";
}

/* It ends by the clock, so a slow driver plays fewer frames rather than for longer. */
static void measure(gl_game *player, const gl_recorder *recorder, const recorder_settings *settings)
{
    const int64_t fps = settings->video.fps, length_ns = WARM_UP_NS + settings->video.ring_ns;
    const int64_t most_frames = length_ns * fps / LOOKBACK_SECOND;
    int64_t *times_ns = calloc((size_t)most_frames, sizeof *times_ns);
    REQUIRE(times_ns, "out of memory");
    size_t captured = 0, dropped = 0;

    recorder->start(player, settings);
    /* A driver may compile on first use. */
    gl_game_draw(player, 0);
    recorder->capture(player);
    gl.Finish();
    const int64_t start_ns = lookback_now();
    for (int64_t number = 1; number < most_frames && lookback_now() < start_ns + length_ns;
         number++) {
        const int64_t time_ns = number * LOOKBACK_SECOND / fps;
        sleep_until(start_ns + time_ns);
        gl_game_draw(player, time_ns);
        const int64_t before_ns = lookback_now();
        const bool taken = recorder->capture(player);
        const int64_t taken_ns = lookback_now() - before_ns;
        if (before_ns < start_ns + WARM_UP_NS)
            continue;
        if (taken)
            times_ns[captured++] = taken_ns;
        else
            dropped++;
    }
    printf("median_ns %" PRId64 "\n", percentile(times_ns, captured, 50));
    printf("p99_ns %" PRId64 "\n", percentile(times_ns, captured, 99));
    printf("captured %zu\ndropped %zu\n", captured, dropped);
    printf("gpu_ns %" PRId64 "\n", recorder->stop());
    free(times_ns);
}

int main(int argc, char **argv)
{
    static gl_game player;
    recorder_settings settings = {
        .codec = "libx264",
        .video = {.struct_size = sizeof(lookback_options),
                  .flags = LOOKBACK_NO_AUDIO,
                  .width = 1920,
                  .height = 1080,
                  .fps = 60,
                  .ring_ns = 3 * LOOKBACK_SECOND,
                  .video_bitrate = 8000000,
                  .log = report_log},
    };
    lookback_options *video = &settings.video;
    const gl_recorder *recorder = &gl_lookback_framebuffer;
    const struct cli_option options[] = {
        {"recorder", "NAME", parse_recorder, &recorder,
         "Lookback: texture, overlaid, framebuffer, copying or itemised; or read-pixels or "
         "readback"},
        {"draws", NULL, parse_flag, &player.draws,
         "the game draws with a shader, and does not just upload"},
        {"codec", "NAME", parse_text, &settings.codec, "the readback pipeline's encoder"},
        {"seconds", "N", parse_ring_length, &video->ring_ns, "to measure, after one to warm up"},
        {"output", "FILE", parse_text, &settings.output, "where the video goes"},
        {0},
    };
    const struct cli_syntax syntax = {
        .synopsis = "[OPTIONS] PICTURES",
        .description = "Plays raw RGBA frames of the clip's size into one recorder on OpenGL, and\n"
                       "prints raw readings. Unless told otherwise it records 1920x1080 at 60 fps.",
        .options = options,
        .video = video,
        .operand = "PICTURES",
    };
    const char *pictures = parse_arguments(&syntax, argc, argv)[0];
    gl_game_open(&player, pictures, (struct pixel_size){video->width, video->height});
    printf("device %s, OpenGL %s\n", gl.GetString(GL_RENDERER), gl.GetString(GL_VERSION));
    measure(&player, recorder, &settings);
    return EXIT_SUCCESS;
}
