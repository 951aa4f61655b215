/* A steady frame costs the game no allocation and no wait. */
#include "rig/call_watch.h"
#include "unity/player.h"

#include <dlfcn.h>
#include <string.h>

enum { WARM_UP_FRAMES = 10, WATCHED_FRAMES = 20 };

static void watched_event(int event_id, void *ticket)
{
    lookback_unity_device device = {sizeof device};
    lookback_unity_get_device(&device);
    start_watching();
    device.on_event(event_id, ticket);
    watching = false;
}

/* The first call that the plug-in made itself, rather than the driver or the stand-in. */
static const char *first_call_but(const char *excused)
{
    watching = false;
    assert_true(watched_call_count < MOST_WATCHED_CALLS);
    for (size_t i = 0; i < watched_call_count; i++) {
        Dl_info caller;
        if (dladdr(watched_calls[i].caller, &caller) && strstr(caller.dli_fname, "LookbackUnity") &&
            strcmp(watched_calls[i].function, excused) != 0)
            return watched_calls[i].function;
    }
    return "nothing";
}

/* An event takes the plug-in's own locks, which no thread holds over slow work. */
static void run_watched(lookback_unity_event event, bool judged)
{
    unity_host_issue_event(watched_event, event.event_id, event.ticket);
    unity_host_wait();
    if (judged)
        assert_string_equal(first_call_but("pthread_mutex_lock"), "nothing");
}

static void play_watched(player *playing, const lookback_unity_draw *draw, bool judged)
{
    const lookback_unity_copy copy = {
        sizeof copy, 0, playing->capture.frame, playing->capture.frame, .width = 8, .height = 8};
    lookback_unity_event events[4];
    lookback_unity_cancel(player_request(playing).ticket);
    start_watching();
    check_ok(lookback_unity_request_draw(draw, &events[0]));
    check_ok(lookback_unity_request_copy(&copy, &events[1]));
    check_ok(lookback_unity_request_capture(&playing->capture, &events[2]));
    check_ok(lookback_unity_request_poll(&events[3]));
    check_result(lookback_unity_ticket_state(events[0].ticket), LOOKBACK_PENDING);
    (void)engine_device();
    assert_string_equal(first_call_but(""), "nothing");

    unity_host_set_render_target(playing->texture);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        run_watched(events[i], judged);
    unity_host_end_frame();
    unity_host_wait();
    wait_until(player_is_settled(playing));
}

static void steady_requests_and_events_neither_allocate_nor_wait(void **state)
{
    (void)state;
    const lookback_layer layer = {sizeof layer, .width = 8, .height = 8, .texture = 1};
    for (int i = 0; i < RENDERER_COUNT; i++) {
        engine_start(real_renderers[i], 0);
        lookback_unity_draw draw = {sizeof draw, .width = GAME_WIDTH, .height = GAME_HEIGHT};
        lookback_overlay *overlay;
        start_watching();
        check_ok(lookback_unity_open_overlay(&draw.overlay, &overlay));
        assert_string_not_equal(first_call_but("pthread_mutex_lock"), "nothing"); /* it sees */
        check_ok(lookback_overlay_set(overlay, &layer, 1));

        player playing = player_open_live(OPTIONS(.overlay = overlay));
        draw.color_buffer = unity_host_native_render_buffer(playing.texture);
        draw.textures[0] = playing.capture.textures[0] =
            engine_texture(host_texture(4, 4, UNITY_HOST_RGBA8, 1), 4, 4, 0);
        wait_until((play_watched(&playing, &draw, false),
                    player_stats(&playing).frames_captured >= WARM_UP_FRAMES));
        for (int frame = 0; frame < WATCHED_FRAMES; frame++)
            play_watched(&playing, &draw, true);

        clip *saved = player_save(&playing);
        assert_true(saved->frame_count >= WARM_UP_FRAMES + WATCHED_FRAMES);
        assert_int_equal(clip_last_frame(saved)->barcode, playing.frame - 1);
        clip_free(saved);
        lookback_unity_reset();
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        player_test(steady_requests_and_events_neither_allocate_nor_wait),
    };
    return run_test_program(argc, argv, tests);
}
