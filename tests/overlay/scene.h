/* Layers and lights, with the pixels of their pictures, for both Lookback and the model to draw. */
#ifndef TESTS_OVERLAY_SCENE_H
#define TESTS_OVERLAY_SCENE_H

#include "rig/results.h"
#include "support/test.h"

#include <lookback/overlay.h>

enum { SCENE_WIDTH = 176, SCENE_HEIGHT = 132, SCENE_LAYERS = 128, SCENE_IMAGES = 8 };

#define LAYER(...) ((lookback_layer){.struct_size = sizeof(lookback_layer), __VA_ARGS__})
#define LIGHT(...) ((lookback_light){.struct_size = sizeof(lookback_light), __VA_ARGS__})

typedef struct bitmap {
    int width, height;
    uint32_t flags; /* lookback_texture_flags; a linear one has an sRGB format */
    uint8_t *rgba;  /* null for none */
    lookback_image *image;
} bitmap;

typedef struct scene {
    lookback_layer layers[SCENE_LAYERS];
    uint32_t layer_count;
    lookback_light lights[LOOKBACK_MAX_LIGHTS];
    uint32_t light_count;
    bitmap images[SCENE_IMAGES];
    uint32_t image_count;
    bitmap textures[LOOKBACK_MAX_TEXTURES]; /* for the host to lend */
    uint32_t texture_count;
} scene;

/* Writes the texel at that place in memory. */
typedef void pattern(int x, int y, uint8_t rgba[4]);

scene *scene_create(void);
void scene_free(scene *built);
void scene_add(scene *built, lookback_layer layer);
lookback_image *scene_add_image(scene *built, int width, int height, uint32_t flags, pattern *fill);
/* Returns its number for a layer. With no pattern, its handle is zero. */
uint32_t scene_add_texture(scene *built, int width, int height, uint32_t flags, pattern *fill);

/* A new overlay that holds it. */
lookback_overlay *scene_overlay(const scene *built);

/* ---- The gallery: what every way of drawing must get right --------------------------------- */

typedef struct exhibit {
    const char *name;
    void (*build)(scene *built);
} exhibit;

/* Steps from null through the exhibits. The caller frees each scene. */
scene *next_exhibit(const exhibit **shown);

void build_red_quarter(scene *built);
void build_units_and_anchors(scene *built);
void build_translucent_layers(scene *built);
void build_host_textures(scene *built);
pattern patchwork;

#endif
