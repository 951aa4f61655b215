/* Changes from other threads show whole or not at all, on the screen and in the clip. */
#include "overlay/screen.h"
#include "rig/opengl_host.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { BARS = 8, BAR_WIDTH = 16, FRAMES = 30 };

static lookback_overlay *overlay;
static atomic_bool stopping, failed;
static atomic_uint changes;

/* Bars of one grey, half of them from an image that is new each time, and changing text. */
static bool change(unsigned number)
{
    const uint8_t level = (uint8_t)(number * 16), texel[] = {level, level, level, 255};
    const float grey = (float)level / 255;
    lookback_image *image;
    if (lookback_image_create(&(lookback_pixels){sizeof(lookback_pixels), 0, texel, 1, 1}, &image))
        return false;
    char text[16];
    snprintf(text, sizeof text, "%u", number);
    lookback_layer layers[BARS + 3];
    for (int i = 0; i < BARS; i++) {
        layers[i] = i % 2 ? LAYER(.image = image) : LAYER(.color = {grey, grey, grey, 1});
        layers[i].x = (float)i * BAR_WIDTH;
        layers[i].width = BAR_WIDTH;
    }
    for (int i = BARS; i < BARS + 3; i++)
        layers[i] = LAYER(.text = text, .text_size = 8, .y = 40, .flags = LOOKBACK_LAYER_LIT);
    const lookback_result result = lookback_overlay_set(overlay, layers, BARS + number % 4);
    lookback_image_release(image);
    return result == LOOKBACK_OK;
}

static bool change_a_light(unsigned number)
{
    uint32_t id;
    const float level = (float)(number % 9 + 1);
    float packed[LOOKBACK_MAX_LIGHTS][2][4];
    return !lookback_overlay_add_light(overlay, &LIGHT(.color = {1, 1, 1}, .intensity = level),
                                       &id) &&
           lookback_overlay_update_lights(overlay, number, false) >= 0 &&
           !lookback_overlay_get_lights(overlay, packed) && packed[0][1][0] >= 1 &&
           packed[0][1][0] == packed[0][1][2] && !lookback_overlay_remove_light(overlay, id);
}

static void *keep_changing(void *unused)
{
    while (!stopping) {
        const unsigned number = changes++;
        if (!change(number) || !change_a_light(number))
            failed = true;
        sched_yield();
    }
    return unused;
}

static void check_while_changing(screen *on, game *running)
{
    pthread_t threads[2];
    assert_true(change(0));
    stopping = false;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_changing, NULL), 0);
    surface target = surface_create(on, (surface){0}, false);
    running->mute = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        const unsigned before = changes;
        check_ok(on->draw(on, &target, overlay, NULL));
        game_play(running, 1);
        canvas *shown = on->read(on, &target);
        for (int x = 1; x < BARS * BAR_WIDTH; x++)
            check_near(canvas_at(shown, x, 8)->rgba[1], canvas_at(shown, 0, 8)->rgba[1], 0.005);
        free(shown);
        wait_until(changes != before);
    }
    stopping = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_false(failed);
    on->destroy(on, &target);
    on->close(on);

    lookback_overlay_release(overlay);
    clip *saved = game_finish(running);
    assert_int_equal(saved->frame_count, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        const plane_levels bars =
            frame_levels(&saved->frames[i], 0, (area){0, 0, BARS * BAR_WIDTH - 4, 12});
        assert_in_range(bars.highest - bars.lowest, 0, 6);
    }
    clip_free(saved);
}

static void with_vulkan_and_a_clip_made_on_lookbacks_thread(void **state)
{
    (void)state;
    check_ok(lookback_overlay_create(&overlay));
    screen *on = vulkan_screen_open();
    check_while_changing(on, game_start(&cpu_borrowing_source, OPTIONS(.overlay = overlay)));
}

static void with_opengl_and_a_clip_from_vulkan(void **state)
{
    (void)state;
    check_ok(lookback_overlay_create(&overlay));
    screen *on = opengl_screen_open(PROFILE_CORE);
    check_while_changing(on, game_start(&vulkan_queue_source, OPTIONS(.overlay = overlay)));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(with_vulkan_and_a_clip_made_on_lookbacks_thread),
        scratch_test(with_opengl_and_a_clip_from_vulkan),
    };
    return run_test_program(argc, argv, tests);
}
