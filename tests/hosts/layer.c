/* The Vulkan layer in a game that does all that games do with windows, devices and processes. */
#include "hosts/rig.h"
#include "hosts/scenes.h"
#include "support/clip_checks.h"

#include <stdlib.h>
#include <string.h>

static void records_both_kinds_of_swapchain(void **state)
{
    (void)state;
    record_game("fixture-game open=256x144 record=10 close srgb open=256x144 record=10");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 10}, {2, 256, 144, 10}));

    clip *decoded = clip_decode(CLIP, 0);
    check_plays_everywhere(decoded);
    const rgb grey = {FIXTURE_GREY, FIXTURE_GREY, FIXTURE_GREY};
    area patch = area_cell(frame_area(decoded->frames), 1, 3, 3, 4);
    check_color(decoded->frames, patch, grey, 3);
    check_color(clip_last_frame(decoded), patch, grey, 3);
    clip_free(decoded);
}

static void follows_resizes_in_one_clip(void **state)
{
    (void)state;
    record_game(
        "fixture-game open=256x144 record=20 resize=144x144 record=3 resize=301x101 record=3 "
        "resize=256x144 record=3");
    check_scenes(CLIP, 256, 144,
                 SCENES({1, 256, 144, 20}, {2, 144, 144, 3}, {3, 301, 101, 3}, {4, 256, 144, 3}));
}

static void a_given_size_is_kept(void **state)
{
    (void)state;
    record_game("--size 320x240 fixture-game open=128x72 record=2 resize=640x360 record=2");
    check_scenes(CLIP, 320, 240, SCENES({1, 128, 72, 2}, {2, 640, 360, 2}));
}

static void a_tiny_or_momentary_window_does_not_set_the_size(void **state)
{
    (void)state;
    record_game("fixture-game open=8x8 record=20 resize=256x144 until-width=256 record=3");
    check_scenes(CLIP, 256, 144, SCENES({2, 256, 144, 3}));
    record_game("fixture-game open=640x480 record=1 close open=256x144 until-width=256 record=3");
    check_last_scene(256, 144, 2);
}

static void growing_loses_no_footage(void **state)
{
    (void)state;
    record_game("fixture-game open=192x108 record=20 resize=384x216 record=70");
    check_scenes(CLIP, 192, 108, SCENES({1, 192, 108, 20}, {2, 384, 216, 70}));
}

static void the_clip_grows_once_the_ring_has_turned_over(void **state)
{
    (void)state;
    record_game("--seconds 1 fixture-game open=192x108 record=20 resize=384x216 until-width=384");
    check_scenes(CLIP, 384, 216, SCENES({2, 384, 216, 2}));
    clip *decoded = clip_decode(CLIP, CLIP_LAST_PIXELS_ONLY);
    check(decoded->video.duration > 0.95, "only %.2f s is left", decoded->video.duration);
    clip_free(decoded);
}

static void records_only_the_main_window(void **state)
{
    (void)state;
    record_game("fixture-game open=256x144 record=3 open=128x64 record=10 together record=10");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 23}));
}

static void finds_the_main_window_second_in_a_present(void **state)
{
    (void)state;
    record_game("fixture-game together open=96x32 open=256x144 until-width=256 record=5");
    check_scenes(CLIP, 256, 144, SCENES({2, 256, 144, 5}));
}

static void survives_a_hundred_windows_some_leaked(void **state)
{
    (void)state;
    char line[8192] = "fixture-game open=192x108 record=20 close";
    size_t length = strlen(line);
    for (int i = 0; i < 100; i++)
        length += (size_t)snprintf(line + length, sizeof line - length,
                                   " scene=2 open=%dx108 present=1 %s", 182 + i % 10,
                                   i % 3 ? "close" : "leak");
    snprintf(line + length, sizeof line - length, " scene=3 open=192x108 record=3 exit=0");
    record_game(line);
    check_last_scene(192, 108, 3);
}

static void follows_the_game_across_devices_and_instances(void **state)
{
    (void)state;
    record_game("fixture-game open=256x144 record=5 teardown open=256x144 record=5 "
                "leak device open=256x144 record=5");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 5}, {2, 256, 144, 5}, {3, 256, 144, 5}));
}

static void ignores_another_thread_with_its_own_device(void **state)
{
    (void)state;
    record_game("fixture-game open=256x144 record=3 side-thread record=40");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 43}));
}

static void a_forked_child_leaves_the_recording_alone(void **state)
{
    (void)state;
    /* At exit Mesa joins its cache's thread, which the child lacks; ThreadSanitizer dies of that.
     */
    record_game("env MESA_SHADER_CACHE_DISABLE=true "
                "fixture-game open=256x144 record=5 flush fork record=5");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 10}));
}

static void exit_without_teardown_keeps_the_last_frames(void **state)
{
    (void)state;
    record_game("fixture-game open=256x144 record=10 exit=0");
    check_scenes(CLIP, 256, 144, SCENES({1, 256, 144, 10}));
}

static void a_process_that_never_presents_costs_nothing(void **state)
{
    (void)state;
    need_display();
    command *child = shell("lookback run sh -c 'fixture-game device say-threads && "
                           "fixture-game open=64x64 && ls \"$LOOKBACK_SESSION\"'",
                           0);
    assert_string_equal(child->out, "settings.json\nsound\n");
    check_contains(child->err, "fixture-game\n");
    check(!strstr(child->err, "lookback-"), "it has a thread: %s", child->err);
    command_free(child);
}

/* The game must run on to its own end, and the reason must appear once. */
static void check_failure(const char *line, const char *reason)
{
    describe_case("%s", line);
    need_display();
    command *child = shell_start("eval \"$1\" fixture-game open=128x72 until=printed resize=160x90 "
                                 "present=5 close open=128x72 present=5 exit=5",
                                 line);
    command_wait_for_output(child, "lookback: cannot record fixture-game");
    cJSON *status = await_state("fixture-game", "failed");
    check_contains(text_at(status, "problem"), reason);
    check_refused("lookback save", 1, reason);

    file_write_text("printed", "");
    finish(child, 5);
    check(count_occurrences(child->err, text_at(status, "problem")) == 1 &&
              count_occurrences(child->err, "cannot record") == 1,
          "%s", child->err);
    check_contains(child->err, "nothing was recorded");
    assert_int_equal(folder_count(".", "*.mp4"), 0);
    cJSON_Delete(status);
    command_free(child);
    remove("printed");
}

static void the_game_runs_on_when_the_recorder_fails(void **state)
{
    (void)state;
    check_failure("LOOKBACK_MODULE_DIR=runtime lookback run --save-on-exit", "lookback-avcodec");
    check_failure("ulimit -f 64; lookback run --save-on-exit", "too large");
}

static void the_game_runs_on_when_the_driver_is_limited(void **state)
{
    (void)state;
    need_limited_driver();
    check_failure(LIMITED_DRIVER "DRIVER_LACKS=compute lookback run", "compute");
    check_failure(LIMITED_DRIVER "DRIVER_LACKS=sampling lookback run", "sampled");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        rig_test(records_both_kinds_of_swapchain),
        rig_test(follows_resizes_in_one_clip),
        rig_test(a_given_size_is_kept),
        rig_test(a_tiny_or_momentary_window_does_not_set_the_size),
        rig_test(growing_loses_no_footage),
        rig_test(the_clip_grows_once_the_ring_has_turned_over),
        rig_test(records_only_the_main_window),
        rig_test(finds_the_main_window_second_in_a_present),
        rig_test(survives_a_hundred_windows_some_leaked),
        rig_test(follows_the_game_across_devices_and_instances),
        rig_test(ignores_another_thread_with_its_own_device),
        rig_test(a_forked_child_leaves_the_recording_alone),
        rig_test(exit_without_teardown_keeps_the_last_frames),
        rig_test(a_process_that_never_presents_costs_nothing),
        rig_test(the_game_runs_on_when_the_recorder_fails),
        rig_test(the_game_runs_on_when_the_driver_is_limited),
    };
    return run_test_program(argc, argv, tests);
}
