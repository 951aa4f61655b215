/* The plug-in with the compute encoder, and on a machine that has no FFmpeg. */
#include "unity/host/abi.h"
#include "unity/player.h"

static void check_whole(const player *playing)
{
    clip *saved = player_save(playing);
    check_barcodes(saved, 0, playing->frame - 1);
    check_corners(clip_last_frame(saved), frame_area(clip_last_frame(saved)));
    clip_free(saved);
}

static void the_compute_encoder_records_through_a_save_and_a_shutdown(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_VULKAN, UNITY_HOST_SLOW_GPU | UNITY_HOST_THREE_FRAMES);
    player playing = player_open(OPTIONS(.encoder = "vulkan-h264"));
    player_use_texture(&playing, UNITY_HOST_RGBA8_SRGB, LOOKBACK_TEXTURE_BOTTOM_UP);
    player_play(&playing, 6);
    check_whole(&playing);
    assert_string_equal(player_stats(&playing).encoder, "vulkan-h264");
    player_play(&playing, 6);
    unity_host_stop();
    check_whole(&playing);
}

static void without_ffmpeg_vulkan_records_the_picture_and_says_what_is_missing(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_VULKAN, 0);
    player playing =
        player_open(OPTIONS(.encoder = "x264,vulkan-h264", .module_directory = scratch_folder()));
    player_play(&playing, 6);
    static const float sound[2 * 9600];
    const lookback_audio block = {sizeof block, .samples = sound, .time_ns = 1000 * LOOKBACK_SECOND,
                                  .frame_count = COUNT_OF(sound) / 2};
    unity_host_wait();
    check_ok(lookback_submit_audio(playing.recorder, &block));
    player_settle(&playing);
    check_ok(lookback_flush(playing.recorder, LOOKBACK_FOREVER));
    check_console(CONSOLE_WARNING, "clips are silent. The module lookback-avcodec.so");
    check_whole(&playing);
}

static void without_ffmpeg_opengl_says_what_is_missing_and_the_game_goes_on(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_OPENGL_CORE, 0);
    player playing =
        player_open(OPTIONS(.flags = LOOKBACK_NO_AUDIO, .module_directory = scratch_folder()));
    player_play(&playing, 6);
    check_console(CONSOLE_ERROR, "lookback-avcodec.so");
    assert_int_equal(player_stats(&playing).state, LOOKBACK_STATE_FAILED);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        player_test(the_compute_encoder_records_through_a_save_and_a_shutdown),
        player_test(without_ffmpeg_vulkan_records_the_picture_and_says_what_is_missing),
        player_test(without_ffmpeg_opengl_says_what_is_missing_and_the_game_goes_on),
    };
    return run_test_program(argc, argv, tests);
}
