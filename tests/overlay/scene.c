#include "overlay/scene.h"

#include <stdlib.h>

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
    const lookback_pixels pixels = {sizeof pixels, flags, added->rgba, width, height};
    check_ok(lookback_image_create(&pixels, &added->image));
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
