/* Usage: unity-package-player PLUGIN vulkan|opengl CLIP [ENCODERS]
 *
 * Stands in for a built player: it records the fixture with the plug-in at that path, and prints
 * Unity's console and the encoder's name. It links to neither Lookback nor FFmpeg. It ends with 1
 * if there is no clip, and with 2 if a rule of Unity's was broken. */
#include "support/fixture.h"
#include "unity/host/host.h"
#include "unity/plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN(name) ((__typeof__(&(name)))unity_host_symbol(#name))

enum { WIDTH = 192, HEIGHT = 108, FPS = 30, RATE = 48000, FRAMES = 45 };

typedef struct player {
    uint32_t id, texture;
    lookback_recorder *recorder;
    lookback_unity_device device;
    lookback_stats stats;
} player;

static void issue(const player *game, const lookback_unity_event *event)
{
    unity_host_issue_event(game->device.on_event, event->event_id, event->ticket);
    unity_host_end_frame();
    unity_host_wait();
}

/* A frame in which nothing is captured. */
static void idle(player *game)
{
    lookback_unity_event event;
    if (PLUGIN(lookback_unity_request_poll)(&event) == LOOKBACK_OK)
        issue(game, &event);
    usleep(2000);
    PLUGIN(lookback_get_stats)(game->recorder, &game->stats);
}

/* Returns once the frame is encoded, or is known not to be. */
static void show(player *game, int number)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    static float samples[RATE / FPS * 2];
    const int64_t time_ns = number * LOOKBACK_SECOND / FPS;
    fixture_draw(pixels, WIDTH, HEIGHT, number, fixture_flashes_at(time_ns));
    unity_host_fill_texture(game->texture, pixels);

    const lookback_unity_capture capture = {
        .struct_size = sizeof capture,
        .recorder = game->id,
        .time_ns = time_ns,
        .frame = {unity_host_native_texture(game->texture), WIDTH, HEIGHT}};
    lookback_unity_event event;
    if (PLUGIN(lookback_unity_request_capture)(&capture, &event) == LOOKBACK_OK)
        issue(game, &event);

    fixture_sound(samples, RATE / FPS, 2, RATE, time_ns);
    const lookback_audio audio = {.struct_size = sizeof audio,
                                  .samples = samples,
                                  .time_ns = time_ns,
                                  .frame_count = RATE / FPS};
    PLUGIN(lookback_submit_audio)(game->recorder, &audio);
    do
        idle(game);
    while (game->stats.frames_encoded < game->stats.frames_captured &&
           game->stats.state != LOOKBACK_STATE_FAILED);
}

static lookback_result record(player *game, const char *path)
{
    for (int number = 0;
         game->stats.frames_encoded < FRAMES && game->stats.state != LOOKBACK_STATE_FAILED;
         number++) {
        show(game, number);
    }
    printf("encoder: %s\n", game->stats.encoder);

    const lookback_save_options options = {.struct_size = sizeof options, .path = path};
    lookback_job *job = NULL;
    lookback_result result = PLUGIN(lookback_save)(game->recorder, &options, &job);
    while (job && (result = PLUGIN(lookback_job_wait)(job, 0)) == LOOKBACK_PENDING)
        idle(game);
    if (result != LOOKBACK_OK)
        printf("save: %s\n", PLUGIN(lookback_error_message)());
    PLUGIN(lookback_job_release)(job);
    return result;
}

static int play(const char *path, const char *encoders)
{
    player game = {.texture = unity_host_create_texture(WIDTH, HEIGHT, UNITY_HOST_RGBA8, 1),
                   .device.struct_size = sizeof game.device,
                   .stats.struct_size = sizeof game.stats};
    const lookback_options options = {
        .struct_size = sizeof options, .fps = FPS, .encoder = encoders};
    if (PLUGIN(lookback_unity_get_device)(&game.device) != LOOKBACK_OK ||
        PLUGIN(lookback_unity_open_recorder)(&options, &game.id, &game.recorder) != LOOKBACK_OK) {
        printf("open: %s\n", PLUGIN(lookback_error_message)());
        return 1;
    }
    const lookback_result result = record(&game, path);
    PLUGIN(lookback_unity_reset)();
    return result != LOOKBACK_OK;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    int status = 1;
    const unity_host_renderer renderer =
        strcmp(argv[2], "vulkan") == 0 ? UNITY_HOST_VULKAN : UNITY_HOST_OPENGL_CORE;
    if (unity_host_load(argv[1]) && unity_host_start(renderer, 0)) {
        status = play(argv[3], argv[4]);
        unity_host_stop();
        unity_host_unload();
    }

    char text[2048];
    int32_t type;
    while (unity_host_take_log(&type, text, sizeof text))
        printf("console %d: %s\n", type, text);
    for (; unity_host_take_broken_rule(text, sizeof text); status = 2)
        printf("broken rule: %s\n", text);
    return status;
}
