/* Every Lookback call that a Vulkan game needs: start, each frame, save and stop. To record alone,
 * leave out the overlay, the compositor and the effects. */
#include "demo/demo.h"
#include "demo/grade.h"
#include "demo/sound.h"

static bool succeeded(demo *game, lookback_result result)
{
    if (result < 0)
        game->error = lookback_error_message();
    return result >= 0;
}

static bool start_effects(demo *game, const lookback_vulkan_options *vulkan)
{
    lookback_effect_pass passes[GRADE_PASS_COUNT];
    grade_describe(passes, 0);
    const lookback_effect_image scene_size = {sizeof scene_size, GRADE_SCENE, DEMO_WIDTH,
                                              DEMO_HEIGHT};
    const lookback_effect_chain chain = {
        .struct_size = sizeof chain,
        .width = GRADED_WIDTH,
        .height = GRADED_HEIGHT,
        .format = LOOKBACK_EFFECT_FORMAT_RGBA8_SRGB,
        .lent_count = GRADE_LENT_COUNT,
        .pass_count = GRADE_PASS_COUNT,
        .passes = passes,
        .images = &scene_size,
        .image_count = 1,
    };
    const headless_image *from = &game->scene.color, *to = &game->screen.graded;
    const lookback_vulkan_effect_image images[GRADE_LENT_COUNT] = {
        {from->image, from->view, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        {to->image, to->view, to->layout},
    };
    return succeeded(game, lookback_vulkan_effects_create(vulkan, NULL, &chain, &game->effects)) &&
           succeeded(game, lookback_vulkan_effects_bind(game->effects, images, GRADE_LENT_COUNT,
                                                        &game->effect_images));
}

bool demo_start(demo *game, const char *encoder, lookback_log_fn log)
{
    *game = (demo){.error = game->gpu.error};
    if (!headless_create(&game->gpu, NULL) ||
        !scene_create(&game->scene, &game->gpu, DEMO_WIDTH, DEMO_HEIGHT) ||
        !screen_create(&game->screen, &game->gpu, &game->scene.color,
                       (VkExtent2D){INSET_WIDTH, INSET_HEIGHT},
                       (VkExtent2D){GRADED_WIDTH, GRADED_HEIGHT}) ||
        !succeeded(game, layers_create(&game->layers)))
        return false;

    const lookback_options options = {
        .struct_size = sizeof options,
        /* The demo draws as fast as it can, so the recorder must wait rather than drop frames.
         * A game leaves this flag out, and takes its times from lookback_now(). */
        .flags = LOOKBACK_OFFLINE,
        .fps = DEMO_FPS,
        .ring_ns = 10 * LOOKBACK_SECOND,
        .encoder = encoder,
        .log = log,
        .overlay = game->layers.overlay,
    };
    const lookback_vulkan_options vulkan = {
        .struct_size = sizeof vulkan,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = game->gpu.instance,
        .physical_device = game->gpu.physical_device,
        .device = game->gpu.device,
        .queue_family = game->gpu.queue_family,
        .encode_queue = game->gpu.spare_queue,
        .encode_queue_family = game->gpu.spare_family,
    };
    return succeeded(game, lookback_create(&options, &game->recorder)) &&
           succeeded(game, lookback_vulkan_create(game->recorder, &vulkan, &game->source)) &&
           succeeded(game, lookback_vulkan_compositor_create(&vulkan, &game->compositor)) &&
           start_effects(game, &vulkan);
}

/* ---- Drawing ---- */

/* One more draw in a render pass of the game's. */
static bool draw_overlay(demo *game, lookback_overlay *overlay, uint64_t serial)
{
    const lookback_texture graded = {(uint64_t)game->screen.graded.view, GRADED_WIDTH,
                                     GRADED_HEIGHT, LOOKBACK_TEXTURE_LINEAR};
    const lookback_vulkan_target target = {
        .struct_size = sizeof target,
        .render_pass = game->screen.render_pass,
        .format = game->scene.color.format,
        .width = DEMO_WIDTH,
        .height = DEMO_HEIGHT,
        .textures = &graded,
        .texture_count = 1,
    };
    screen_begin(&game->screen, game->gpu.commands);
    const lookback_result result = lookback_vulkan_compositor_draw(
        game->compositor, overlay, &target, game->gpu.commands, serial);
    vkCmdEndRenderPass(game->gpu.commands);
    return succeeded(game, result);
}

static bool run_effects(demo *game, double seconds)
{
    lookback_effect_pass passes[GRADE_PASS_COUNT];
    grade_describe(passes, seconds);
    const lookback_effect_run run = {
        .struct_size = sizeof run,
        .passes = passes,
        .pass_count = GRADE_PASS_COUNT,
    };
    return succeeded(game,
                     lookback_vulkan_effects_record(game->effect_images, &run, game->gpu.commands));
}

static lookback_vulkan_image lend(const headless_image *image)
{
    return (lookback_vulkan_image){image->image, image->format, image->samples,
                                   image->width, image->height, image->layout};
}

/* All of one render target, onto a place of the inset's size in the same or another. */
static bool copy_small(demo *game, const headless_image *from, const headless_image *to, int32_t x,
                       int32_t y, uint64_t serial)
{
    const lookback_vulkan_copy copy = {
        .struct_size = sizeof copy,
        .source = lend(from),
        .destination = lend(to),
        .x = x,
        .y = y,
        .width = INSET_WIDTH,
        .height = INSET_HEIGHT,
    };
    return succeeded(
        game, lookback_vulkan_compositor_copy(game->compositor, &copy, game->gpu.commands, serial));
}

/* What the screen and the clip have in common. The demo has no window, so it shows what a player
 * would have seen a frame ago as a picture in the picture. */
static bool draw_picture(demo *game, double seconds, uint64_t serial)
{
    const headless_image *picture = &game->scene.color;
    return scene_draw(&game->scene, &game->gpu, seconds) && headless_begin(&game->gpu) &&
           run_effects(game, seconds) && draw_overlay(game, game->layers.hud, serial) &&
           copy_small(game, serial > 1 ? &game->screen.shown : picture, picture, INSET_X, INSET_Y,
                      serial) &&
           headless_finish(&game->gpu);
}

/* After the capture, so that the layers for the screen stay out of the clip. */
static bool present(demo *game, uint64_t serial)
{
    if (!headless_begin(&game->gpu) || !draw_overlay(game, game->layers.overlay, serial) ||
        !copy_small(game, &game->scene.color, &game->screen.shown, 0, 0, serial) ||
        !headless_finish(&game->gpu))
        return false;
    lookback_vulkan_compositor_finished(game->compositor, serial);
    return true;
}

/* ---- Recording ---- */

/* On the render thread, once the frame's own commands are submitted. */
static lookback_result record_picture(demo *game, const headless_image *picture, int64_t time_ns)
{
    const lookback_vulkan_frame frame = {
        .struct_size = sizeof frame,
        .time_ns = time_ns,
        .image = picture->image,
        .view = picture->view,
        .format = picture->format,
        .width = picture->width,
        .height = picture->height,
        .samples = picture->samples,
        .layout = picture->layout,
        .image_id = 1, /* the demo has one picture for life */
    };
    const lookback_vulkan_queue queue = {.struct_size = sizeof queue, .queue = game->gpu.queue};
    return lookback_vulkan_submit(game->source, &frame, &queue);
}

/* In a game, on the audio thread, with each block that the mixer makes. */
static lookback_result record_sound(demo *game, const float *stereo, uint32_t frame_count,
                                    int64_t time_ns)
{
    const lookback_audio audio = {
        .struct_size = sizeof audio,
        .samples = stereo,
        .frame_count = frame_count,
        .sample_rate = SOUND_RATE,
        .time_ns = time_ns,
    };
    return lookback_submit_audio(game->recorder, &audio);
}

bool demo_play_frame(demo *game, int number)
{
    enum { BLOCK = SOUND_RATE / DEMO_FPS };
    const int64_t time_ns = number * LOOKBACK_SECOND / DEMO_FPS;
    const double seconds = (double)number / DEMO_FPS;
    const uint64_t serial = (uint64_t)number + 1;

    float stereo[2 * BLOCK];
    sound_mix(stereo, BLOCK, seconds);
    return succeeded(game, layers_move(&game->layers, seconds, serial)) &&
           draw_picture(game, seconds, serial) &&
           succeeded(game, record_picture(game, &game->scene.color, time_ns)) &&
           present(game, serial) && succeeded(game, record_sound(game, stereo, BLOCK, time_ns));
}

bool demo_save(demo *game, const char *path, lookback_job **job)
{
    const lookback_save_options options = {
        .struct_size = sizeof options,
        .path = path,
        .name = "lookback-demo",
    };
    return succeeded(game, lookback_save(game->recorder, &options, job));
}

void demo_stop(demo *game)
{
    /* The recorder goes first: its source uses the device and the picture. */
    lookback_destroy(game->recorder);
    lookback_vulkan_effects_unbind(game->effect_images);
    lookback_vulkan_effects_destroy(game->effects);
    lookback_vulkan_compositor_destroy(game->compositor);
    layers_destroy(&game->layers);
    screen_destroy(&game->screen, &game->gpu);
    scene_destroy(&game->scene, &game->gpu);
    headless_destroy(&game->gpu);
}
