/* `lookback demo`: plays the example game and saves its clip. */
#include "demo/demo.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"

static bool play(demo *game)
{
    enum { FRAME_COUNT = DEMO_SECONDS * DEMO_FPS };
    struct progress progress = progress_begin("recording");
    bool playing = true;
    for (int number = 0; playing && number < FRAME_COUNT; number++) {
        progress_update(&progress, (uint64_t)number, FRAME_COUNT);
        playing = demo_play_frame(game, number);
    }
    progress_end(&progress);
    return playing;
}

int command_demo(int argc, char **argv)
{
    const char *output = NULL;
    lookback_options video = {.struct_size = sizeof video};
    const struct cli_option options[] = {
        {"output", "FILE", parse_path, &output, "the clip (default: a new name in this folder)",
         'o'},
        ENCODER_OPTION(&video.encoder),
        {0},
    };
    const struct cli_syntax syntax = {
        .synopsis = "[--encoder NAME] [-o FILE]",
        .description = "Records a small Vulkan scene with sound, overlays and effects, and prints\n"
                       "the clip's path. It needs no display, and no GPU if Mesa's software\n"
                       "driver is installed.",
        .options = options,
    };
    parse_arguments(&syntax, argc, argv);
    const lookback_result result = lookback_check_options(&video);
    int status = result < 0 ? report_result(result) : check_output(output);
    if (status != EXIT_SUCCESS)
        return status;

    demo game;
    lookback_job *job = NULL;
    if (demo_start(&game, video.encoder, report_log) && play(&game) &&
        demo_save(&game, output, &job))
        status = finish_job(job);
    else
        status = report_failure("%s", game.error);
    demo_stop(&game);
    return status;
}
