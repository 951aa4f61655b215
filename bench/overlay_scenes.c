#include "overlay_scenes.h"

#include "recorder.h"

#include <stdio.h>

enum { MARK_WIDTH = 384, MARK_HEIGHT = 128, GRID = 11 };

const char *const scene_names[SCENE_COUNT] = {"none", "still", "changing", "mask"};

static lookback_image *watermark;

static void make_watermark(void)
{
    static uint8_t rgba[MARK_HEIGHT][MARK_WIDTH][4];
    for (int y = 0; y < MARK_HEIGHT; y++) {
        for (int x = 0; x < MARK_WIDTH; x++) {
            uint8_t *texel = rgba[y][x];
            texel[0] = (uint8_t)(x * 255 / MARK_WIDTH);
            texel[1] = (uint8_t)(2 * y);
            texel[2] = (uint8_t)(x ^ y);
            texel[3] = 192;
        }
    }
    const lookback_pixels pixels = {sizeof pixels, 0, rgba, MARK_WIDTH, MARK_HEIGHT, 0, 0};
    REQUIRE_LOOKBACK(lookback_image_create(&pixels, &watermark));
}

static void set_marks(lookback_overlay *overlay, int frame)
{
    char text[64];
    snprintf(text, sizeof text, "Build 2.4.1 (8f3c2ab), level 7, frame %05d", frame);
    const lookback_layer layers[] = {
        {sizeof *layers, .shape = LOOKBACK_SHAPE_REDACTION, .x = 20, .y = 790, .width = 480,
         .height = 270},
        {sizeof *layers, .image = watermark, .x = -20, .y = -20, .anchor = {1, 1}, .pivot = {1, 1}},
        {sizeof *layers, .text = text, .text_size = 32, .x = 20, .y = 20},
    };
    REQUIRE_LOOKBACK(lookback_overlay_set(overlay, layers, sizeof layers / sizeof *layers));
}

static void set_mask(lookback_overlay *overlay, int frame)
{
    lookback_layer layers[GRID * GRID];
    for (int i = 0; i < GRID * GRID; i++) {
        const int column = i % GRID, row = i / GRID;
        layers[i] = (lookback_layer){
            sizeof *layers,
            .flags = LOOKBACK_LAYER_MAP_TO_SCREEN,
            .shape = LOOKBACK_SHAPE_POLYGON,
            .unit = LOOKBACK_UNIT_HEIGHTS,
            .height = 1.0F / GRID,
            .anchor = {((float)column + 0.5F) / GRID, ((float)row + 0.5F) / GRID},
            .pivot = {0.5F, 0.5F},
            .rotation = (float)frame / 60,
            .image = watermark,
            .sides = 3 + (uint32_t)column,
        };
    }
    REQUIRE_LOOKBACK(lookback_overlay_set(overlay, layers, GRID * GRID));
}

lookback_overlay *scene_create(enum overlay_scene scene)
{
    if (scene == SCENE_NONE)
        return NULL;
    if (!watermark)
        make_watermark();
    lookback_overlay *overlay;
    REQUIRE_LOOKBACK(lookback_overlay_create(&overlay));
    (scene == SCENE_MASK ? set_mask : set_marks)(overlay, 0);
    return overlay;
}

void scene_advance(lookback_overlay *overlay, enum overlay_scene scene, int frame)
{
    if (scene == SCENE_CHANGING)
        set_marks(overlay, frame);
    if (scene == SCENE_MASK)
        set_mask(overlay, frame);
}
