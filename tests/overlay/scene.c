#include "overlay/scene.h"

#include <stdlib.h>
#include <string.h>

scene *scene_create(void)
{
    return must_allocate(sizeof(scene));
}

void scene_free(scene *built)
{
    for (uint32_t i = 0; i < built->image_count; i++) {
        lookback_image_release(built->images[i].image);
        free(built->images[i].rgba);
    }
    for (uint32_t i = 0; i < built->texture_count; i++)
        free(built->textures[i].rgba);
    free(built);
}

void scene_add(scene *built, lookback_layer layer)
{
    check(built->layer_count < SCENE_LAYERS, "the scene is full");
    built->layers[built->layer_count++] = layer;
}

static bitmap make_bitmap(int width, int height, uint32_t flags, pattern *fill)
{
    bitmap made = {width, height, flags, fill ? must_allocate((size_t)width * height * 4) : NULL};
    for (int i = 0; fill && i < width * height; i++)
        fill(i % width, i / width, made.rgba + 4 * i);
    return made;
}

lookback_image *scene_add_image(scene *built, int width, int height, uint32_t flags, pattern *fill)
{
    check(built->image_count < SCENE_IMAGES, "the scene is full");
    bitmap *added = &built->images[built->image_count++];
    *added = make_bitmap(width, height, flags, fill);
    /* With padding between rows and none after the last, for the sanitizers to guard. */
    const size_t row = (size_t)width * 4, pitch = row + 3;
    uint8_t *padded = must_allocate(pitch * (height - 1) + row);
    for (int y = 0; y < height; y++)
        memcpy(padded + y * pitch, added->rgba + y * row, row);
    const lookback_pixels pixels = {sizeof pixels, flags, padded, width, height, (uint32_t)pitch};
    check_ok(lookback_image_create(&pixels, &added->image));
    free(padded);
    return added->image;
}

uint32_t scene_add_texture(scene *built, int width, int height, uint32_t flags, pattern *fill)
{
    check(built->texture_count < LOOKBACK_MAX_TEXTURES, "the scene is full");
    built->textures[built->texture_count] = make_bitmap(width, height, flags, fill);
    return ++built->texture_count;
}

lookback_overlay *scene_overlay(const scene *built)
{
    lookback_overlay *overlay;
    check_ok(lookback_overlay_create(&overlay));
    check_ok(lookback_overlay_set(overlay, built->layers, built->layer_count));
    for (uint32_t i = 0, id; i < built->light_count; i++)
        check_ok(lookback_overlay_add_light(overlay, &built->lights[i], &id));
    return overlay;
}
