/* The toast is in the real window, goes away again, and is in no frame of the clip. */
#include "hosts/game/screen.h"
#include "hosts/rig.h"
#include "hosts/scenes.h"
#include "support/clip_checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIZE "384x216"
#define STRIPE "14,184,"
#define GREEN "3bc771"
#define RED "e9473d"

/* The fixture's blue and grey, which the toast covers parts of. */
static const area blue_part = {8, 166, 84, 44}, grey_part = {100, 166, 100, 44};

static rgb pixel_at(const uint8_t *shot, int x, int y)
{
    const uint8_t *pixel = shot + (y * SHOT_WIDTH + x) * 4;
    return (rgb){pixel[2], pixel[1], pixel[0]};
}

static bool is_near(rgb left, rgb right)
{
    return abs(left.r - right.r) <= 2 && abs(left.g - right.g) <= 2 && abs(left.b - right.b) <= 2;
}

/* The shot has a dark panel with light text, and the game's picture around it. */
static void check_shown(const char *path)
{
    uint8_t *shot = (uint8_t *)file_read(path, NULL);
    check(is_near(pixel_at(shot, 22, 184), (rgb){27, 31, 43}), "there is no panel");
    check(is_near(pixel_at(shot, 11, 184), fixture_corners[2]) &&
              is_near(pixel_at(shot, 40, 204), fixture_corners[2]) &&
              is_near(pixel_at(shot, 40, 163), fixture_corners[2]),
          "the picture around the toast has changed");
    int ink = 0;
    for (int y = 164; y < 204; y++) {
        for (int x = 28; x < 96; x++)
            ink += pixel_at(shot, x, y).g > 160;
    }
    check(ink > 80 && ink < 700, "the text has %d pixels", ink);
    free(shot);
}

static void check_gone(const char *path)
{
    uint8_t *shot = (uint8_t *)file_read(path, NULL);
    const rgb grey = {FIXTURE_GREY, FIXTURE_GREY, FIXTURE_GREY};
    for (int y = 162; y < SHOT_HEIGHT; y++) {
        for (int x = 0; x < 280; x++) {
            const rgb seen = pixel_at(shot, x, y), wanted = x < 96 ? fixture_corners[2] : grey;
            check(memcmp(&seen, &wanted, sizeof seen) == 0, "%d,%d is left as %d %d %d", x, y,
                  seen.r, seen.g, seen.b);
        }
    }
    free(shot);
}

static void check_never_in_clip(const char *path)
{
    clip *decoded = clip_decode(path, 0);
    for (size_t i = 0; i < decoded->frame_count; i++) {
        const plane_levels blue = frame_levels(&decoded->frames[i], 0, blue_part);
        const plane_levels grey = frame_levels(&decoded->frames[i], 0, grey_part);
        check(blue.highest - blue.lowest < 24 && grey.highest - grey.lowest < 24,
              "frame %zu has something in its corner", i);
    }
    clip_free(decoded);
}

/* The game runs `first`, sees the toast after `save`, and then runs `last`. */
static void play(const char *first, const char *save, int status, const char *stripe,
                 const char *last)
{
    describe_case("%s", first);
    /* A game's own debug callback gets warnings too. The layer looks in the current folder. */
    static const char settings[] = "khronos_validation.report_flags = error,warn,perf\n";
    file_write("vk_layer_settings.txt", settings, sizeof settings - 1);
    char steps[512];
    snprintf(steps, sizeof steps,
             "%s record=3" READY "until-pixel=" STRIPE "%s shot=shown record=10 %s", first, stripe,
             last);
    command *game =
        start_game("exec lookback run --audio none --save-on-exit -- fixture-game $1", steps);
    command_free(shell(save, status));
    finish(game, 0);
    check(!strstr(game->err, "lookback:"), "%s", game->err);
    check_never_in_clip(printed_path(game));
    command_free(game);
}

#define SAVE "lookback save -o saved.mp4"
#define UNTIL_GONE "until-pixel=" STRIPE "0000ff present=10 shot=gone record=2"

static void vulkan_shows_it_and_the_swapchain_may_go_meanwhile(void **state)
{
    (void)state;
    play("open=" SIZE, SAVE, 0, GREEN, "resize=" SIZE " present=3");
    check_shown("shown");
    assert_true(file_exists("saved.mp4"));
}

static void a_vulkan_game_that_draws_nothing_again_gets_its_picture_back(void **state)
{
    (void)state;
    play("srgb open=" SIZE " still", SAVE " --next 0.1", 0, GREEN, UNTIL_GONE);
    check_shown("shown");
    check_gone("gone");
}

static void an_opengl_game_that_swaps_only_damage_gets_its_picture_back(void **state)
{
    (void)state;
    play("gl-api=gles gl-find=eglSwapBuffersWithDamageKHR gl-open=" SIZE " present=2 gl-still",
         SAVE, 0, GREEN, UNTIL_GONE);
    check_shown("shown");
    check_gone("gone");
}

static void a_failed_save_says_so_in_a_multisampled_window(void **state)
{
    (void)state;
    play("gl-samples=4 gl-open=" SIZE " present=2 gl-still", "lookback save -o missing/clip.mp4", 1,
         RED, "");
    check_shown("shown");
}

static int to_hdr10(const double weights[3], rgb color)
{
    const int channels[] = {color.r, color.g, color.b};
    double nits = 0;
    for (int i = 0; i < 3; i++)
        nits += 203 * weights[i] * pow((channels[i] / 255.0 + 0.055) / 1.055, 2.4);
    const double power = pow(nits / 10000, 0.1593017578125);
    return (int)lround(255 *
                       pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375));
}

static void in_hdr_it_is_as_bright_as_paper_white(void **state)
{
    (void)state;
    static const double to_bt2020[3][3] = {
        {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
    const rgb green = {0x3b, 0xc7, 0x71};
    char steps[256];
    snprintf(steps, sizeof steps,
             "hdr10 open=" SIZE " record=3" READY "until-pixel=" STRIPE "%02x%02x%02x",
             to_hdr10(to_bt2020[0], green), to_hdr10(to_bt2020[1], green),
             to_hdr10(to_bt2020[2], green));
    need_limited_driver();
    command *game = start_game(LIMITED_DRIVER "exec lookback run -- fixture-game $1", steps);
    command_free(shell(SAVE, 0));
    quit_game(game);
}

static void a_game_that_is_not_being_recorded_shows_the_failure(void **state)
{
    (void)state;
    need_display();
    command *game = shell_start("LOOKBACK_MODULE_DIR=runtime exec lookback run -- fixture-game "
                                "open=" SIZE " until-pixel=" STRIPE RED,
                                NULL);
    command_wait_for_output(game, "cannot record");
    command_free(shell(SAVE, 1));
    quit_game(game);
}

static void it_can_be_turned_off(void **state)
{
    (void)state;
    command *game = start_game("exec lookback run --no-toast -- fixture-game gl-open=" SIZE
                               " record=3" READY "until=quit record=10 shot=gone",
                               NULL);
    command_free(shell(SAVE, 0));
    quit_game(game);
    check_gone("gone");
}

static void a_window_that_cannot_show_it_loses_only_the_toast(void **state)
{
    (void)state;
    need_limited_driver();
    command *game = start_game(LIMITED_DRIVER "DRIVER_LACKS=copying exec lookback run -- "
                                              "fixture-game open=" SIZE " record=3" READY
                                              "until=quit record=3 shot=gone",
                               NULL);
    command_free(shell(SAVE, 0));
    command_wait_for_output(game, "cannot show a toast in fixture-game: its window's images");
    quit_game(game);
    check_gone("gone");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        rig_test(vulkan_shows_it_and_the_swapchain_may_go_meanwhile),
        rig_test(a_vulkan_game_that_draws_nothing_again_gets_its_picture_back),
        rig_test(an_opengl_game_that_swaps_only_damage_gets_its_picture_back),
        rig_test(a_failed_save_says_so_in_a_multisampled_window),
        rig_test(in_hdr_it_is_as_bright_as_paper_white),
        rig_test(a_game_that_is_not_being_recorded_shows_the_failure),
        rig_test(it_can_be_turned_off),
        rig_test(a_window_that_cannot_show_it_loses_only_the_toast),
    };
    return run_test_program(argc, argv, tests);
}
