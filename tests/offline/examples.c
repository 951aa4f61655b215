/* The examples run, and leave the clips that they promise. */
#include "offline/program.h"
#include "support/clip_checks.h"
#include "support/scratch.h"

#include <stdlib.h>

static void check_cubes(const clip_frame *frame, area orange_cube, area blue_cube)
{
    const rgb orange = frame_color(frame, orange_cube), blue = frame_color(frame, blue_cube);
    check(orange.r > orange.b + 40, "the left cube is %d %d %d", orange.r, orange.g, orange.b);
    check(blue.b > blue.r + 40, "the right cube is %d %d %d", blue.r, blue.g, blue.b);
}

static int brightness(const clip_frame *frame, area where)
{
    return (int)frame_levels(frame, 0, where).mean;
}

static void check_overlays(const clip *decoded)
{
    const clip_frame *frame = &decoded->frames[30];
    check(frame_levels(frame, 0, (area){26, 586, 326, 36}).highest < 30, "the chat shows");
    const rgb dot = frame_color(frame, (area){1178, 198, 8, 8});
    check(dot.r > dot.g + 100, "the copy of the screen lacks the dot");
    check(brightness(frame, (area){912, 189, 80, 2}) < 30, "the chat shows in that copy");
    check(frame_color(frame, (area){1010, 630, 20, 20}).r < 100, "the clip has the screen's dot");
    check(frame_levels(frame, 0, (area){1190, 630, 68, 68}).highest > 180, "there is no watermark");

    const rgb upper = frame_color(frame, (area){44, 232, 8, 8});
    const rgb lower = frame_color(frame, (area){194, 432, 8, 8});
    check(abs(upper.r - lower.r) + abs(upper.g - lower.g) > 60, "the mask shows one colour");

    /* In a second the light goes from one side to the other. */
    const area top_rim = {100, 26, 200, 4}, bottom_rim = {100, 118, 200, 4};
    check(brightness(decoded->frames, top_rim) > brightness(decoded->frames, bottom_rim) + 15 &&
              brightness(frame, bottom_rim) > brightness(frame, top_rim) + 15,
          "the panel's rim does not follow the light");

    const rgb sky = frame_color(frame, (area){1034, 340, 20, 8});
    const rgb sepia = frame_color(frame, (area){1234, 400, 16, 16});
    check(sky.b > sky.r + 10 && sepia.r > sepia.b + 10, "the effects do not divide their picture");
}

static void demo_shows_cubes_that_ring_as_they_land(void **state)
{
    (void)state;
    command *child = shell("lookback demo", 0);
    clip *decoded = clip_decode(printed_path(child), 0);
    assert_int_equal(folder_count(".", "*"), 1);
    check_plays_everywhere(decoded);
    check_size(decoded, 1280, 720);
    assert_int_equal(decoded->frame_count, 120);
    check_even_grid(decoded, 30);

    const area left_low = {410, 390, 40, 40}, right_high = {840, 210, 40, 40};
    const area left_high = {400, 210, 40, 40}, right_low = {830, 390, 40, 40};
    check_cubes(&decoded->frames[30], left_low, right_high);
    check_cubes(&decoded->frames[45], left_high, right_low);
    check_overlays(decoded);
    check(clip_loudness(decoded, 0, 1.0, 1.1) > 2 * clip_loudness(decoded, 1, 1.0, 1.1),
          "the left cube's note is not on the left");
    check(clip_loudness(decoded, 1, 1.5, 1.55) > 10 * clip_loudness(decoded, 1, 1.43, 1.48),
          "the right cube's note does not begin as it lands");
    clip_free(decoded);
    command_free(child);
}

static void demo_says_why_it_cannot_run(void **state)
{
    (void)state;
    check_refused("lookback demo -o missing/clip.mp4", 1, "cannot write 'missing/clip.mp4'");
    check_refused("lookback demo --encoder h265", 2, "h265");
    check_refused("LOOKBACK_MODULE_DIR=. lookback demo --encoder x264", 1, "lookback-avcodec");
    check_refused("cd /proc && lookback demo", 1, "cannot write in the current folder");
    check_refused("VK_ICD_FILENAMES=none VK_DRIVER_FILES=none lookback demo", 1,
                  "mesa-vulkan-drivers");
}

static void minimal_example_saves_its_last_three_seconds(void **state)
{
    (void)state;
    command *child = shell("example-minimal", 0);
    clip *decoded = clip_decode(printed_path(child), 0);
    check_size(decoded, 320, 180);
    check_near(decoded->video.duration, 3, 1.0 / 30);
    /* The last frame is number 149, whose bar ends at 298. */
    check_color(clip_last_frame(decoded), (area){296, 80, 2, 20}, (rgb){255, 255, 255}, 30);
    check_color(clip_last_frame(decoded), (area){298, 80, 20, 20}, (rgb){0, 0, 0}, 10);
    clip_free(decoded);
    command_free(child);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(demo_shows_cubes_that_ring_as_they_land),
        scratch_test(demo_says_why_it_cannot_run),
        scratch_test(minimal_example_saves_its_last_three_seconds),
    };
    return run_test_program(argc, argv, tests);
}
