/* Requests whose events come late, twice or never, and what reaches the console and a save. */
#include "unity/host/abi.h"
#include "unity/player.h"

#include <string.h>

static void check_state(lookback_unity_event event, lookback_result expected)
{
    check_result(lookback_unity_ticket_state(event.ticket), expected);
}

static void an_event_runs_at_most_once(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        engine_start(real_renderers[i], 0);
        player playing = player_open(NULL);
        const lookback_unity_event twice = player_request(&playing); /* 0 */
        unity_host_hold(true);
        engine_issue(twice);
        check_state(twice, LOOKBACK_PENDING);
        unity_host_wait();
        check_state(twice, LOOKBACK_OK);
        unity_host_end_frame();

        const lookback_unity_event cancelled = player_request(&playing); /* 1 */
        lookback_unity_cancel(cancelled.ticket);
        check_state(cancelled, LOOKBACK_OK);
        engine_issue(cancelled);
        engine_issue(twice);

        /* Under the ID of another kind, Unity would not have prepared for it. */
        const lookback_unity_event never = player_request(&playing); /* 2 */
        lookback_unity_event poll;
        check_ok(lookback_unity_request_poll(&poll));
        engine_issue((lookback_unity_event){never.ticket, poll.event_id});
        engine_issue((lookback_unity_event){NULL, never.event_id});
        engine_issue((lookback_unity_event){&playing, never.event_id});
        unity_host_wait();
        check_state(never, LOOKBACK_PENDING);
        for (int n = 0; n < LOOKBACK_UNITY_MAX_REQUESTS; n++)
            check_ok(lookback_unity_request_capture(&playing.capture, &poll));
        check_state(never, LOOKBACK_OK);
        engine_issue(never);

        player_play(&playing, 2);
        check_saves(&playing, 0, 3, 4);
        assert_int_equal(player_stats(&playing).frames_dropped_time, 0);
        player_close(&playing);
    }
}

static void a_texture_may_be_destroyed_before_its_event(void **state)
{
    (void)state;
    for (int i = 0; i < RENDERER_COUNT; i++) {
        engine_start(real_renderers[i], UNITY_HOST_SLOW_GPU);
        player playing = player_open(NULL);
        player_play(&playing, 1);

        /* Every kind of request that can name it. */
        const uint32_t doomed = playing.texture;
        const lookback_unity_texture gone = playing.capture.frame;
        void *buffer = unity_host_native_render_buffer(doomed);
        lookback_unity_event events[5] = {player_request(&playing)}; /* 1 */
        player_use_texture(&playing, UNITY_HOST_RGBA8, 0);
        playing.capture.textures[3] = gone;
        events[1] = player_request(&playing); /* 2 */
        playing.capture.textures[3].native = NULL;
        lookback_unity_draw draw = {sizeof draw, .color_buffer = buffer};
        lookback_unity_copy copy = {sizeof copy, 0, gone, playing.capture.frame};
        check_ok(lookback_unity_request_draw(&draw, &events[2]));
        check_ok(lookback_unity_request_copy(&copy, &events[3]));
        events[4] = player_request(&playing); /* 3, which does not name it */

        lookback_unity_forget_texture(gone.native);
        lookback_unity_forget_texture(buffer);
        unity_host_destroy_texture(doomed);
        for (size_t n = 0; n < COUNT_OF(events); n++) {
            check_state(events[n], n == 4 ? LOOKBACK_PENDING : LOOKBACK_OK);
            engine_issue(events[n]);
        }
        check_saves(&playing, 0, 3);

        /* A game that destroys one without a word gets one error, however often it is used. */
        const lookback_unity_texture kept = playing.capture.frame;
        playing.capture.frame = gone;
        for (int n = 0; n < 3 && real_renderers[i] == UNITY_HOST_VULKAN; n++) {
            player_play(&playing, 1);
            unity_host_wait();
            check_broken_rule("destroyed texture");
        }
        if (real_renderers[i] == UNITY_HOST_VULKAN)
            check_console(CONSOLE_ERROR, "it was destroyed");
        playing.capture.frame = kept;
        playing.frame = 7;
        player_play(&playing, 1);
        check_saves(&playing, 0, 3, 7);
        player_close(&playing);
    }
}

static void opengl_notices_a_deleted_texture(void **state)
{
    (void)state;
    for (int i = 1; i < RENDERER_COUNT; i++) {
        engine_start(real_renderers[i], 0);
        player playing = player_open(NULL);
        player_play(&playing, 2);
        const player before = playing;
        player_use_texture(&playing, UNITY_HOST_RGBA8, 0);
        const lookback_unity_texture kept = playing.capture.frame;
        unity_host_destroy_texture(before.texture);
        playing.capture.frame = before.capture.frame;
        player_play(&playing, 3);
        check_console(CONSOLE_ERROR, "it was destroyed");
        playing.capture.frame = kept;
        player_play(&playing, 1);
        check_saves(&playing, 0, 1, 5);
        player_close(&playing);
    }
}

/* The back buffer cannot be sampled, and even a barrier for that would break a rule. */
static void vulkan_refuses_an_image_without_the_usage(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_VULKAN, 0);
    player playing = player_open(NULL);
    const lookback_unity_texture kept = playing.capture.frame;
    playing.capture.frame.native = unity_host_unsampled_texture();
    player_play(&playing, 2);
    check_console(CONSOLE_ERROR, "the frame, which Unity made without VK_IMAGE_USAGE_SAMPLED_BIT");
    playing.capture.textures[0] = playing.capture.frame;
    playing.capture.frame = kept;
    player_play(&playing, 2);
    check_console(CONSOLE_ERROR, "an overlay's texture, which Unity made without");
    check_saves(&playing, 2, 3);
}

static void the_last_frames_reach_a_save_with_no_further_frame(void **state)
{
    (void)state;
    for (int i = 0; i < RENDERER_COUNT; i++) {
        engine_start(real_renderers[i], UNITY_HOST_SLOW_GPU | UNITY_HOST_THREE_FRAMES);
        player playing = player_open(NULL);
        player_play(&playing, 3);
        engine_issue(player_request(&playing)); /* in a frame that has not ended */
        check_saves(&playing, 0, 1, 2, 3);
        player_close(&playing);
    }
}

/* As when the main thread hangs, and another saves. */
static void ended_vulkan_frames_are_encoded_with_no_event_at_all(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_VULKAN, UNITY_HOST_THREE_FRAMES);
    player playing = player_open(NULL);
    player_play(&playing, 5);
    wait_until(player_stats(&playing).frames_encoded == 5);
    check_saves(&playing, 0, 1, 2, 3, 4);
    player_play(&playing, 5);
    clip *saved = player_save(&playing);
    check_barcodes(saved, 0, 9);
    clip_free(saved);
}

static void the_recorders_log_reaches_the_console_or_else_nothing_breaks(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_OPENGL_CORE, 0);
    player playing = player_open(NULL);
    player_play(&playing, 1);
    unity_host_wait();
    char text[2048] = "";
    int32_t type = CONSOLE_ERROR;
    while (!strstr(text, "x264"))
        check(unity_host_take_log(&type, text, sizeof text), "the encoder was not named");
    assert_int_equal(type, CONSOLE_LOG);

    /* A message with a path in another encoding, or one that is cut, must still be UTF-8. */
    player_settle(&playing);
    file_write_text("file", "");
    for (int shift = 0; shift < 3; shift++) {
        char folder[1600] = "file/\xFF\xED\xA0\x80\xE3\x81\x82xx";
        for (size_t at = 12 + (size_t)shift; at + 4 < sizeof folder; at += 3)
            memcpy(folder + at, "\xE3\x81\x82", 4);
        lookback_job *job;
        check_ok(lookback_save(playing.recorder, SAVE(.directory = folder), &job));
        check_result(lookback_job_wait(job, LOOKBACK_FOREVER), LOOKBACK_ERROR_IO);
        lookback_job_release(job);
        check_console(CONSOLE_ERROR, "file/????\xE3\x81\x82");
    }

    unity_host_stop();
    unity_host_unload();
    host_start(UNITY_HOST_OPENGL_CORE, UNITY_HOST_NO_LOG);
    host_load(PLUGIN_LIBRARY);
    playing = player_open(NULL);
    player_play(&playing, 2);
    check_saves(&playing, 0, 1);
}

static void bad_calls_and_too_many_are_refused(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_NULL, 0);
    lookback_unity_event event;
    lookback_unity_capture capture = {sizeof capture};
    lookback_unity_copy copy = {sizeof copy};
    check_error(lookback_unity_request_capture(NULL, &event), LOOKBACK_ERROR_INVALID, "null");
    check_error(lookback_unity_request_capture(&capture, &event), LOOKBACK_ERROR_INVALID,
                "texture");
    check_error(lookback_unity_request_copy(&copy, &event), LOOKBACK_ERROR_INVALID, "each side");
    check_error(lookback_unity_request_draw(&(lookback_unity_draw){4}, &event),
                LOOKBACK_ERROR_INVALID, "struct_size");
    check_error(lookback_unity_request_poll(NULL), LOOKBACK_ERROR_INVALID, "null");

    uint32_t id;
    lookback_recorder *recorder;
    lookback_overlay *overlay;
    const lookback_options *small = OPTIONS(.flags = LOOKBACK_NO_AUDIO, .ring_ns = LOOKBACK_SECOND);
    check_error(lookback_unity_open_recorder(OPTIONS(.fps = 999), &id, &recorder),
                LOOKBACK_ERROR_INVALID, "999");
    for (int round = 0; round < 2; round++) {
        for (int n = 0; n < LOOKBACK_UNITY_MAX_RECORDERS; n++)
            check_ok(lookback_unity_open_recorder(small, &id, &recorder));
        check_error(lookback_unity_open_recorder(small, &id, &recorder), LOOKBACK_ERROR_BUSY,
                    "At most 8");
        for (int n = 0; n < LOOKBACK_UNITY_MAX_OVERLAYS; n++)
            check_ok(lookback_unity_open_overlay(&id, &overlay));
        check_error(lookback_unity_open_overlay(&id, &overlay), LOOKBACK_ERROR_BUSY, "At most 32");
        lookback_unity_close_recorder(0);
        lookback_unity_close_overlay(0);
        lookback_unity_reset();
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        player_test(an_event_runs_at_most_once),
        player_test(a_texture_may_be_destroyed_before_its_event),
        player_test(opengl_notices_a_deleted_texture),
        player_test(vulkan_refuses_an_image_without_the_usage),
        player_test(the_last_frames_reach_a_save_with_no_further_frame),
        player_test(ended_vulkan_frames_are_encoded_with_no_event_at_all),
        player_test(the_recorders_log_reaches_the_console_or_else_nothing_breaks),
        player_test(bad_calls_and_too_many_are_refused),
    };
    return run_test_program(argc, argv, tests);
}
