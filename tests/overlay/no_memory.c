/* Each allocation fails in turn. The result is right or is an error, and nothing leaks. */
#include "crash/fallible.h"
#include "overlay/image_files.h"
#include "overlay/japanese.h"
#include "overlay/model.h"
#include "overlay/screen_opengl.h"
#include "overlay/screen_vulkan.h"

#include <stdlib.h>

static int successes;

static void begin_failing(void)
{
    fail_after(successes, false);
}

/* Ends the fault, and returns whether there was one. */
static bool check_fails_only_for_memory(lookback_result result)
{
    const bool failed = stop_failing();
    if (result != LOOKBACK_OK)
        check_result(result, failed ? LOOKBACK_ERROR_NO_MEMORY : LOOKBACK_OK);
    return failed;
}

static void fail_each_allocation(bool (*attempt)(void))
{
    const int blocks = blocks_in_use();
    bool failed = true;
    for (successes = 0; failed; successes++) {
        describe_case("a failure after %d", successes);
        failed = attempt();
        assert_int_equal(blocks_in_use(), blocks);
    }
    check(successes > 1, "nothing was allocated");
    forget_case();
}

static bool attempt_loading(void)
{
    lookback_image *image;
    begin_failing();
    const lookback_result result = lookback_image_load("image", &image);
    assert_true(result < 0 ? !image : lookback_image_width(image) == FILE_WIDTH);
    lookback_image_release(image);
    return check_fails_only_for_memory(result);
}

static bool attempt_text(void)
{
    char *path = japanese_font_path();
    lookback_font *font;
    lookback_image *image = NULL;
    begin_failing();
    lookback_result result = lookback_font_load(path, &font);
    if (result >= 0)
        result = lookback_image_from_text("日é", font, 100, &image);
    assert_true((result < 0) == !image);
    lookback_image_release(image);
    lookback_font_release(font);
    free(path);
    return check_fails_only_for_memory(result);
}

static void images_and_text_are_whole_or_absent(void **state)
{
    (void)state;
    const image_file files[] = {write_png((png_kind){3, 4, true, true}),
                                write_png((png_kind){2, 16, .interlaced = true}),
                                write_jpeg((jpeg_kind){.progressive = true})};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        file_write("image", files[i].bytes, files[i].size);
        free(files[i].bytes);
        fail_each_allocation(attempt_loading);
    }
    fail_each_allocation(attempt_text);
}

static screen *on;
static surface target;
static scene *red, *veiled;

static bool attempt_changing(void)
{
    lookback_overlay *overlay;
    scene changed = *veiled;
    scene_add(&changed, LAYER(.text = "i", .destination = LOOKBACK_TO_CLIP));
    begin_failing();
    lookback_result result = lookback_overlay_create(&overlay);
    if (result >= 0)
        result = lookback_overlay_set(overlay, red->layers, red->layer_count);
    const bool began = result >= 0;
    if (began)
        result = lookback_overlay_set(overlay, changed.layers, changed.layer_count);
    const bool failed = check_fails_only_for_memory(result);
    if (began) {
        target = surface_create(on, (surface){0}, false);
        check_ok(on->draw(on, &target, overlay, NULL));
        check_surface_shows(on, &target, result < 0 ? red : veiled);
        on->destroy(on, &target);
    }
    lookback_overlay_release(overlay);
    return failed;
}

static bool vulkan;

/* With a compositor of its own, in place of the screen's. */
static bool attempt_drawing(void)
{
    vulkan_screen *as_vulkan = (vulkan_screen *)on;
    opengl_screen *as_opengl = (opengl_screen *)on;
    lookback_overlay *overlay = scene_overlay(veiled);
    target = surface_create(on, (surface){0}, false);
    lookback_result result;
    if (vulkan) {
        const lookback_vulkan_options options = vulkan_host_options(as_vulkan->host);
        lookback_vulkan_compositor_destroy(as_vulkan->compositor);
        begin_failing();
        result = lookback_vulkan_compositor_create(&options, &as_vulkan->compositor);
        if (result < 0)
            check_ok(lookback_vulkan_compositor_create(&options, &as_vulkan->compositor));
    } else {
        const lookback_opengl_options options = opengl_host_options(as_opengl->host);
        lookback_opengl_compositor_destroy(as_opengl->compositor);
        begin_failing();
        result = lookback_opengl_compositor_create(&options, &as_opengl->compositor);
        if (result < 0)
            check_ok(lookback_opengl_compositor_create(&options, &as_opengl->compositor));
    }
    if (result >= 0)
        result = on->copy(on, &target, &target, (area){0}, 0);
    if (result >= 0)
        result = on->draw(on, &target, overlay, NULL);
    const bool failed = check_fails_only_for_memory(result);
    if (result < 0)
        check_ok(on->draw(on, &target, overlay, NULL));
    check_surface_shows(on, &target, veiled);
    on->destroy(on, &target);
    lookback_overlay_release(overlay);
    return failed;
}

static void overlays_and_compositors_work_after_a_failure(void **state)
{
    (void)state;
    build_red_quarter(red = scene_create());
    build_translucent_layers(veiled = scene_create());
    for (int i = 0; i < 2; i++) {
        vulkan = i;
        on = vulkan ? vulkan_screen_open() : opengl_screen_open(PROFILE_CORE);
        for (successes = 0; attempt_drawing();)
            successes++;
        for (successes = 0; !vulkan && attempt_changing();)
            successes++;
        on->close(on);
    }
    scene_free(red);
    scene_free(veiled);
    assert_int_equal(blocks_in_use(), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(images_and_text_are_whole_or_absent),
        scratch_test(overlays_and_compositors_work_after_a_failure),
    };
    return run_test_program(argc, argv, tests);
}
