/* A small game that records itself. `lookback demo` runs it; demo.c is the file to copy from. */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "demo/layers.h"
#include "demo/scene.h"
#include "demo/screen.h"
#include "headless/headless.h"

#include <lookback/vulkan_compositor.h>
#include <lookback/vulkan_effects.h>

enum { DEMO_WIDTH = 1280, DEMO_HEIGHT = 720, DEMO_FPS = 30, DEMO_SECONDS = 4 };

typedef struct demo {
    headless gpu;
    scene scene;
    screen screen;
    layers layers;
    lookback_vulkan_compositor *compositor;
    lookback_vulkan_effects *effects;
    lookback_vulkan_effect_binding *effect_images;
    lookback_recorder *recorder;
    lookback_vulkan *source;
    const char *error; /* after a false; valid until the next call */
} demo;

/* Call demo_stop() whatever this returns. `encoder` and `log` may be null. */
bool demo_start(demo *game, const char *encoder, lookback_log_fn log);
/* Draws and records one frame, with its sound. */
bool demo_play_frame(demo *game, int number);
/* What a hotkey would do. With a null `path` the clip gets a new name in the current folder. */
bool demo_save(demo *game, const char *path, lookback_job **job);
void demo_stop(demo *game);

#endif
