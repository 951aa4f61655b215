/* Limits, defaults, bad arguments, and structs from older and newer programs. */
#include "rig/game.h"

#include <lookback/cpu.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void options_beyond_a_limit_are_refused_at_once(void **state)
{
    (void)state;
    const struct {
        const lookback_options *options;
        const char *cause;
    } cases[] = {
        {&(lookback_options){0}, "struct_size"},
        {OPTIONS(.flags = 1U << 31), "flag"},
        {OPTIONS(.reserved = 1), "reserved"},
        {OPTIONS(.width = 640), "height"},
        {OPTIONS(.height = 360), "width"},
        {OPTIONS(.width = LOOKBACK_MIN_CLIP_SIDE - 1, .height = 360), "16"},
        {OPTIONS(.width = 640, .height = LOOKBACK_MIN_CLIP_SIDE - 1), "16"},
        {OPTIONS(.width = LOOKBACK_MAX_CLIP_SIDE + 2, .height = 360), "4096"},
        {OPTIONS(.width = 640, .height = LOOKBACK_MAX_CLIP_SIDE + 2), "4096"},
        {OPTIONS(.width = 4096, .height = 2306), "2304"},
        {OPTIONS(.width = 1U << 16, .height = 1U << 16), "4096"},
        {OPTIONS(.fps = LOOKBACK_MAX_FPS + 1), "240"},
        {OPTIONS(.video_bitrate = LOOKBACK_MIN_VIDEO_BITRATE - 1), "video"},
        {OPTIONS(.video_bitrate = LOOKBACK_MAX_VIDEO_BITRATE + 1), "video"},
        {OPTIONS(.audio_bitrate = 31999), "audio"},
        {OPTIONS(.audio_bitrate = 320001), "audio"},
        {OPTIONS(.ring_ns = -1), "ring"},
        {OPTIONS(.ring_ns = LOOKBACK_SECOND / 10), "ring"},
        {OPTIONS(.ring_ns = LOOKBACK_MIN_RING_NS - 1), "ring"},
        {OPTIONS(.ring_ns = LOOKBACK_MAX_RING_NS + 1), "3600"},
        {OPTIONS(.ring_bytes = 1), "ring"},
        {OPTIONS(.ring_bytes = LOOKBACK_MIN_RING_BYTES - 1), "ring"},
        {OPTIONS(.ring_bytes = LOOKBACK_MAX_RING_BYTES + 1), "ring"},
        {OPTIONS(.ring_bytes = LOOKBACK_MIN_RING_BYTES, .video_bitrate = 8000000), "bitrate"},
        {OPTIONS(.key_interval_ns = -1), "key"},
        {OPTIONS(.key_interval_ns = LOOKBACK_SECOND / 10 - 1), "key"},
        {OPTIONS(.key_interval_ns = 10 * LOOKBACK_SECOND + 1), "key"},
        {OPTIONS(.encoder = "betamax"), "betamax"},
        {OPTIONS(.encoder = "x264,x26"), "x26"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        check_error(lookback_check_options(cases[i].options), LOOKBACK_ERROR_INVALID,
                    cases[i].cause);
        lookback_recorder *recorder = (lookback_recorder *)state;
        check_error(lookback_create(cases[i].options, &recorder), LOOKBACK_ERROR_INVALID,
                    cases[i].cause);
        assert_null(recorder);
    }
}

static void options_at_a_limit_are_accepted(void **state)
{
    (void)state;
    const lookback_options *const cases[] = {
        NULL,
        OPTIONS(.width = LOOKBACK_MIN_CLIP_SIDE, .height = LOOKBACK_MIN_CLIP_SIDE),
        OPTIONS(.width = LOOKBACK_MAX_CLIP_SIDE, .height = 2304, .fps = LOOKBACK_MAX_FPS),
        OPTIONS(.width = 2304, .height = LOOKBACK_MAX_CLIP_SIDE, .fps = 1),
        OPTIONS(.video_bitrate = LOOKBACK_MIN_VIDEO_BITRATE, .audio_bitrate = 32000),
        OPTIONS(.video_bitrate = LOOKBACK_MAX_VIDEO_BITRATE, .audio_bitrate = 320000),
        OPTIONS(.ring_ns = LOOKBACK_MIN_RING_NS, .key_interval_ns = LOOKBACK_SECOND / 10),
        OPTIONS(.ring_ns = LOOKBACK_MAX_RING_NS, .key_interval_ns = 10 * LOOKBACK_SECOND),
        OPTIONS(.ring_bytes = LOOKBACK_MAX_RING_BYTES),
        OPTIONS(.encoder = "nvenc,vaapi,qsv,x264,openh264"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        check_ok(lookback_check_options(cases[i]));
    }
}

static void an_odd_clip_size_is_rounded_down(void **state)
{
    (void)state;
    game *running = game_start(&cpu_source, OPTIONS(.width = 321, .height = 181));
    game_play(running, 2);
    clip *saved = game_finish(running);
    check_size(saved, 320, 180);
    check_barcodes(saved, 0, 1);
    clip_free(saved);
}

static void options_from_an_older_program_take_defaults_for_the_rest(void **state)
{
    (void)state;
    /* Exactly as long as it says, for the sanitizers to guard. */
    const size_t size = offsetof(lookback_options, fps);
    void *older = must_allocate(size);
    memcpy(older, &(lookback_options){size, LOOKBACK_OFFLINE, 1280, 720}, size);
    game *running = game_start_exactly(older);
    free(older);

    game_play(running, 2);
    lookback_stats stats = game_stats(running);
    assert_int_equal(stats.width, 1280);
    assert_int_equal(stats.fps, 30);
    check_near(stats.video_bitrate, 2500000, 20000);
    check_game_finishes_with(running, 0, 1);
}

static void options_from_a_newer_program_work_unless_they_use_a_new_field(void **state)
{
    (void)state;
    struct {
        lookback_options known;
        uint64_t future;
    } newer = {.known.struct_size = sizeof newer};
    check_ok(lookback_check_options(&newer.known));
    newer.future = 1;
    check_error(lookback_check_options(&newer.known), LOOKBACK_ERROR_UNSUPPORTED, "update");
}

static void statistics_fill_exactly_the_size_given(void **state)
{
    (void)state;
    game *running = game_start(NULL, OPTIONS(.fps = 25));
    struct {
        lookback_stats known;
        uint64_t future;
    } stats;
    memset(&stats, 0xFF, sizeof stats);
    stats.known.struct_size = offsetof(lookback_stats, video_bitrate);
    check_ok(lookback_get_stats(running->recorder, &stats.known));
    assert_int_equal(stats.known.struct_size, offsetof(lookback_stats, video_bitrate));
    assert_int_equal(stats.known.fps, 25);
    assert_int_equal(stats.known.video_bitrate, UINT32_MAX);

    stats.known.struct_size = sizeof stats;
    check_ok(lookback_get_stats(running->recorder, &stats.known));
    assert_int_equal(stats.future, 0);

    stats.known.struct_size = 0;
    check_error(lookback_get_stats(running->recorder, &stats.known), LOOKBACK_ERROR_INVALID,
                "struct_size");
    game_end(running);
}

static void a_bad_frame_is_refused_and_costs_no_other(void **state)
{
    (void)state;
    static const uint8_t pixels[16 * 16 * 4];
    const uint32_t size = sizeof(lookback_cpu_frame);
    const int64_t time = 2000 * LOOKBACK_SECOND;
    const struct {
        lookback_cpu_frame frame;
        const char *cause;
    } cases[] = {
        {{0, 0, time, pixels, 16, 16}, "struct_size"},
        {{size, 1U << 31, time, pixels, 16, 16}, "flags"},
        {{size, 0, time, NULL, 16, 16}, "pixels"},
        {{size, 0, time, pixels, 0, 16}, "16384"},
        {{size, 0, time, pixels, 16, 0}, "16384"},
        {{size, 0, time, pixels, LOOKBACK_MAX_SOURCE_SIDE + 1, 1}, "16384"},
        {{size, 0, time, pixels, 1, LOOKBACK_MAX_SOURCE_SIDE + 1}, "16384"},
        {{size, 0, time, pixels, 16, 16, .pitch = 63}, "pitch"},
    };
    game *running = game_start(&cpu_source, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        check_error(lookback_cpu_capture(running->source, &cases[i].frame), LOOKBACK_ERROR_INVALID,
                    cases[i].cause);
        game_play(running, 1);
    }
    const lookback_cpu_frame unknown = {size, 0, time, pixels, 16, 16, .format = 99};
    check_error(lookback_cpu_capture(running->source, &unknown), LOOKBACK_ERROR_UNSUPPORTED,
                "format");
    check_game_finishes_with(running, 0, COUNT_OF(cases) - 1);
}

static void bad_sound_is_refused_and_costs_no_other(void **state)
{
    (void)state;
    static const float samples[16 * 9];
    const uint32_t size = sizeof(lookback_audio);
    const struct {
        lookback_audio audio;
        const char *cause;
    } cases[] = {
        {{0, .samples = samples, .frame_count = 16}, "struct_size"},
        {{size, .samples = NULL, .frame_count = 16}, "samples"},
        {{size, .samples = samples, .frame_count = 16, .sample_rate = 7999}, "rate"},
        {{size, .samples = samples, .frame_count = 16, .sample_rate = 192001}, "rate"},
        {{size, .samples = samples, .frame_count = 16, .channels = 9}, "channels"},
        {{size, .samples = samples, .frame_count = 16, .reserved = 1}, "reserved"},
    };
    game *running = game_start(&cpu_source, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        check_error(lookback_submit_audio(running->recorder, &cases[i].audio),
                    LOOKBACK_ERROR_INVALID, cases[i].cause);
        game_play(running, 5);
    }
    const lookback_audio unknown = {size, .format = 99, .samples = samples, .frame_count = 16};
    check_error(lookback_submit_audio(running->recorder, &unknown), LOOKBACK_ERROR_UNSUPPORTED,
                "format");
    clip *saved = game_finish(running);
    check_in_sync(saved, 1, EXACTLY);
    clip_free(saved);
}

static void null_arguments_are_errors_rather_than_crashes(void **state)
{
    (void)state;
    const lookback_result invalid = LOOKBACK_ERROR_INVALID;
    game *running = game_start(&cpu_source, NULL);
    lookback_cpu *source;
    check_error(lookback_create(NULL, NULL), invalid, "null");
    check_error(lookback_cpu_create(NULL, &source), invalid, "null");
    check_error(lookback_cpu_create(running->recorder, NULL), invalid, "null");
    check_error(lookback_cpu_capture(running->source, NULL), invalid, "null");
    check_error(lookback_submit_audio(running->recorder, NULL), invalid, "null");
    check_error(lookback_get_stats(running->recorder, NULL), invalid, "null");
    check_error(lookback_flush(NULL, 0), invalid, "null");
    check_error(lookback_save(NULL, NULL, NULL), invalid, "null");
    check_error(lookback_job_wait(NULL, 0), invalid, "null");
    check_error(lookback_probe_encoders(NULL, NULL, NULL), invalid, "null");
    lookback_job_release(NULL);
    lookback_cpu_destroy(NULL);
    lookback_destroy(NULL);
    game_end(running);
}

static void *fail_in_another_way(void *unused)
{
    lookback_check_options(OPTIONS(.encoder = "vhs"));
    return unused;
}

static void each_thread_has_its_own_error_message(void **state)
{
    (void)state;
    check_error(lookback_check_options(OPTIONS(.encoder = "betamax")), LOOKBACK_ERROR_INVALID,
                "betamax");
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_in_another_way, NULL), 0);
    pthread_join(thread, NULL);
    check_contains(lookback_error_message(), "betamax");
}

static void a_wrapper_can_set_the_error_message(void **state)
{
    (void)state;
    lookback_set_error_message("100%s wrong");
    lookback_set_error_message(lookback_error_message());
    assert_string_equal(lookback_error_message(), "100%s wrong");
    lookback_set_error_message(NULL);
    assert_string_equal(lookback_error_message(), "");
}

static void long_messages_are_cut_between_characters(void **state)
{
    (void)state;
    char text[1 + 3 * 400 + 1] = "/";
    for (size_t i = 0; i < 400; i++)
        memcpy(text + 1 + 3 * i, "\xE5\x8B\xBE", 4);
    lookback_set_error_message(text);
    assert_int_equal(strlen(lookback_error_message()), 1 + 3 * 340);

    lookback_ring_info info = {.struct_size = sizeof info};
    assert_true(lookback_inspect_ring(text, &info) < 0);
    check_contains(lookback_error_message(), "\xE5\x8B\xBE\": ");
}

static void the_version_is_the_headers(void **state)
{
    (void)state;
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", LOOKBACK_VERSION_MAJOR, LOOKBACK_VERSION_MINOR,
             LOOKBACK_VERSION_PATCH);
    assert_string_equal(lookback_version(), expected);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(options_beyond_a_limit_are_refused_at_once),
        scratch_test(options_at_a_limit_are_accepted),
        scratch_test(an_odd_clip_size_is_rounded_down),
        scratch_test(options_from_an_older_program_take_defaults_for_the_rest),
        scratch_test(options_from_a_newer_program_work_unless_they_use_a_new_field),
        scratch_test(statistics_fill_exactly_the_size_given),
        scratch_test(a_bad_frame_is_refused_and_costs_no_other),
        scratch_test(bad_sound_is_refused_and_costs_no_other),
        scratch_test(null_arguments_are_errors_rather_than_crashes),
        scratch_test(each_thread_has_its_own_error_message),
        scratch_test(a_wrapper_can_set_the_error_message),
        scratch_test(long_messages_are_cut_between_characters),
        scratch_test(the_version_is_the_headers),
    };
    return run_test_program(argc, argv, tests);
}
