/* Loading, devices that come and go, and domain reloads. */
#include "unity/player.h"

#include <lookback/cpu.h>
#include <stdlib.h>

static lookback_unity_backend backend_of(unity_host_renderer renderer)
{
    return renderer == UNITY_HOST_VULKAN ? LOOKBACK_UNITY_VULKAN : LOOKBACK_UNITY_OPENGL;
}

/* When its context goes, OpenGL keeps only the frames that are known to have finished. */
static void settle_unless_vulkan(const player *playing)
{
    if (engine_device().backend != LOOKBACK_UNITY_VULKAN)
        player_settle(playing);
}

static void a_preloaded_plugin_has_no_device_until_initialize(void **state)
{
    (void)state;
    assert_null(engine_device().on_event);
    host_load(PLUGIN_LIBRARY);
    const lookback_unity_device early = engine_device();
    assert_non_null(early.on_event);
    assert_int_equal(early.interface_version, LOOKBACK_UNITY_INTERFACE);
    assert_int_equal(early.backend, LOOKBACK_UNITY_NO_DEVICE);

    engine_start(UNITY_HOST_VULKAN, 0);
    assert_int_equal(engine_device().backend, LOOKBACK_UNITY_VULKAN);
    assert_int_not_equal(engine_device().generation, early.generation);
    unity_host_stop();
    assert_int_equal(engine_device().backend, LOOKBACK_UNITY_NO_DEVICE);
}

/* It is also unloaded under a live device, with frames in flight and a recording open. */
static void a_plugin_loaded_late_records(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        describe_case("%s", renderer_name(real_renderers[i]));
        host_start(real_renderers[i], UNITY_HOST_SLOW_GPU);
        for (int frame = 0; frame < 5; frame++)
            unity_host_end_frame();
        host_load(PLUGIN_LIBRARY);
        assert_int_equal(engine_device().backend, backend_of(real_renderers[i]));
        player playing = player_open(NULL);
        lookback_job *recording;
        check_ok(lookback_record(playing.recorder, SAVE(.path = "whole.mp4"), &recording));
        player_play(&playing, 3);
        check_saves(&playing, 0, 1, 2);
        player_play(&playing, 2);
        settle_unless_vulkan(&playing);

        const lookback_unity_event queued = player_request(&playing);
        const lookback_unity_device before = engine_device();
        unity_host_unload();
        before.on_event(queued.event_id, queued.ticket);
        check_ok(lookback_job_wait(recording, LOOKBACK_FOREVER));
        lookback_job_release(recording);
        check_frames(clip_decode("whole.mp4", 0), (const int[]){0, 1, 2, 3, 4}, 5);
        unity_host_end_frame();
        unity_host_stop();
        check_console_is_quiet();
    }
}

static void without_a_back_end_frames_can_be_read_back(void **state)
{
    (void)state;
    for (int null = 0; null <= 1; null++) {
        engine_start(null ? UNITY_HOST_NULL : UNITY_HOST_DIRECT3D11, 0);
        assert_int_equal(engine_device().backend,
                         null ? LOOKBACK_UNITY_NO_DEVICE : LOOKBACK_UNITY_UNSUPPORTED);
        player playing = player_open(NULL);
        lookback_unity_event event;
        check_result(lookback_unity_request_capture(&playing.capture, &event), LOOKBACK_SKIPPED);
        check_result(lookback_unity_request_poll(&event), LOOKBACK_SKIPPED);
        assert_null(event.ticket);
        unity_host_reset_device();

        lookback_cpu *source;
        check_ok(lookback_cpu_create(playing.recorder, &source));
        for (; playing.frame < 3; playing.frame++) {
            uint8_t *pixels = player_draw(&playing);
            const lookback_cpu_frame frame = {
                sizeof frame, 0,          playing.frame * LOOKBACK_SECOND / GAME_FPS,
                pixels,       GAME_WIDTH, GAME_HEIGHT};
            check_ok(lookback_cpu_capture(source, &frame));
            free(pixels);
        }
        check_saves(&playing, 0, 1, 2);
        player_close(&playing);
    }
}

static void a_reset_drops_only_the_requests_from_before_it(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        engine_start(real_renderers[i], UNITY_HOST_SLOW_GPU);
        player playing = player_open(NULL);
        player_play(&playing, 3);
        settle_unless_vulkan(&playing);
        const lookback_unity_event stale = player_request(&playing);
        const uint32_t generation = engine_device().generation;
        unity_host_reset_device();
        assert_int_not_equal(engine_device().generation, generation);
        assert_int_equal(engine_device().backend, backend_of(real_renderers[i]));

        engine_issue(stale);
        playing.capture.frame.native = unity_host_native_texture(playing.texture);
        player_play(&playing, 2);
        check_saves(&playing, 0, 1, 2, 4, 5);
        player_close(&playing);
    }
}

/* Frame 4 is recorded into a command buffer that Unity never submits. */
static void a_shutdown_keeps_the_frames_that_ran_and_the_next_device_goes_on(void **state)
{
    (void)state;
    engine_start(UNITY_HOST_VULKAN, UNITY_HOST_SLOW_GPU | UNITY_HOST_THREE_FRAMES);
    player playing = player_open(NULL);
    player_play(&playing, 4);
    engine_issue(player_request(&playing));
    unity_host_stop();
    check_saves(&playing, 0, 1, 2, 3);

    /* OpenGL cannot be asked about its last frame once the context of events has gone. */
    engine_start(UNITY_HOST_OPENGL_ES, 0);
    player_use_texture(&playing, UNITY_HOST_RGBA8, LOOKBACK_TEXTURE_BOTTOM_UP);
    player_play(&playing, 2);
    check_saves(&playing, 0, 1, 2, 3, 5, 6);
    player_play(&playing, 3);
    unity_host_stop();
    clip *saved = player_save(&playing);
    for (size_t n = 4; n < saved->frame_count; n++)
        assert_int_equal(saved->frames[n].barcode, n + 1);
    assert_in_range(saved->frame_count, 6, 9);
    clip_free(saved);
}

static bool idles_with_no_objects(void)
{
    engine_idle(1);
    return unity_host_count_objects() == 0;
}

static void a_domain_reload_finishes_files_and_leaves_nothing(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        engine_start(real_renderers[i], 0);
        player old = player_open(OPTIONS(.ring_path = "game.ring"));
        lookback_job *recording;
        check_ok(lookback_record(old.recorder, SAVE(.path = "whole.mp4"), &recording));
        lookback_job_release(recording);
        player_play(&old, 4);
        player_settle(&old);

        /* The old domain's events are still in the render thread's queue. */
        unity_host_hold(true);
        player_play(&old, 2);
        lookback_unity_reset();
        assert_int_equal(lookback_unity_closing_count(), 0);
        check_frames(clip_decode("whole.mp4", 0), (const int[]){0, 1, 2, 3}, 4);

        player fresh = player_open(OPTIONS(.ring_path = "game.ring"));
        assert_int_not_equal(fresh.id, old.id);
        assert_false(file_exists("game.ring.crashed"));
        player_play(&old, 1);
        player_play(&fresh, 2);
        check_saves(&fresh, 0, 1);
        player_close(&fresh);
        wait_until(idles_with_no_objects());
    }
}

static void a_live_recorder_can_be_closed_at_any_moment(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        engine_start(real_renderers[i], 0);
        for (int frames = 0; frames < 4; frames++) {
            player playing = player_open_live(NULL);
            player_play(&playing, frames);
            lookback_unity_close_recorder(playing.id);
            player_play(&playing, 1);
        }
        player kept = player_open_live(NULL);
        wait_until((player_play(&kept, 1), player_stats(&kept).frames_encoded >= 3));
        clip *saved = player_save(&kept);
        for (size_t n = 1; n < saved->frame_count; n++)
            assert_in_range(saved->frames[n].barcode, saved->frames[n - 1].barcode + 1, kept.frame);
        assert_int_not_equal(saved->frames[0].barcode, NO_BARCODE);
        clip_free(saved);
        player_close(&kept);
        wait_until(idles_with_no_objects());
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        player_test(a_preloaded_plugin_has_no_device_until_initialize),
        player_test(a_plugin_loaded_late_records),
        player_test(without_a_back_end_frames_can_be_read_back),
        player_test(a_reset_drops_only_the_requests_from_before_it),
        player_test(a_shutdown_keeps_the_frames_that_ran_and_the_next_device_goes_on),
        player_test(a_domain_reload_finishes_files_and_leaves_nothing),
        player_test(a_live_recorder_can_be_closed_at_any_moment),
    };
    return run_test_program(argc, argv, tests);
}
