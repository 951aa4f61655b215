#include "overlay/scene.h"

#include <math.h>
#include <string.h>

/* ---- Pictures ---- */

void patchwork(int x, int y, uint8_t rgba[4])
{
    memcpy(rgba,
           (const uint8_t[]){30 + x * 37 % 200, 40 + y * 53 % 190, 50 + (x + y) % 3 * 90, 255}, 4);
}

static void fading_patchwork(int x, int y, uint8_t rgba[4])
{
    patchwork(x, y, rgba);
    rgba[3] = (uint8_t)(255 - (x + 2 * y) % 4 * 51);
}

static void premultiplied_patchwork(int x, int y, uint8_t rgba[4])
{
    fading_patchwork(x, y, rgba);
    for (int c = 0; c < 3; c++)
        rgba[c] = (uint8_t)(rgba[c] * rgba[3] / 255);
}

/* Filtering before premultiplying would show the colour that hides around it. */
static void white_spot(int x, int y, uint8_t rgba[4])
{
    const bool inside = x >= 1 && x <= 2 && y >= 1 && y <= 2;
    memcpy(rgba, inside ? (const uint8_t[]){255, 255, 255, 255} : (const uint8_t[]){0, 90, 0, 0},
           4);
}

static void dome_normals(int x, int y, uint8_t rgba[4])
{
    const double right = (x - 3.5) / 6, up = (3.5 - y) / 6;
    const double normal[] = {right, up, sqrt(1 - right * right - up * up)};
    for (int c = 0; c < 3; c++)
        rgba[c] = (uint8_t)lround(127.5 + 127.5 * normal[c]);
    rgba[3] = 255;
}

/* ---- Shapes and places ---- */

void build_red_quarter(scene *built)
{
    scene_add(built, LAYER(.unit = LOOKBACK_UNIT_SHARES, .y = 0.5F, .width = 0.5F, .height = 0.5F,
                           .color = {1, 0, 0, 1}));
}

static void build_polygon_grid(scene *built)
{
    lookback_image *picture = scene_add_image(built, 22, 11, 0, patchwork);
    for (int i = 0; i < 121; i++) {
        const int column = i % 11, row = i / 11;
        scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_POLYGON, .sides = 3 + (column + row) % 11,
                               .flags = LOOKBACK_LAYER_MAP_TO_SCREEN, .image = picture,
                               .unit = LOOKBACK_UNIT_SHARES, .x = column / 11.0F, .y = row / 11.0F,
                               .width = 1 / 11.0F, .height = 1 / 11.0F));
    }
}

static void build_large_polygons(scene *built)
{
    lookback_image *picture = scene_add_image(built, 5, 4, 0, patchwork);
    scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_POLYGON, .sides = 13, .x = 2, .y = 2,
                           .width = 126, .color = {0.2F, 0.9F, 0.4F, 0.5F}));
    scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_POLYGON, .sides = 3, .x = 90, .y = 5,
                           .width = 80, .height = 50, .image = picture));
    scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_POLYGON, .sides = LOOKBACK_MAX_POLYGON_SIDES,
                           .x = 140, .y = 70, .height = 20, .fade = 0.25F));
    scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_POLYGON, .sides = 5, .x = 130, .y = 112,
                           .width = 60, .pivot = {0.5F, 0.5F}, .rotation = 2, .image = picture,
                           .flags = LOOKBACK_LAYER_MAP_TO_SCREEN | LOOKBACK_LAYER_NEAREST));
}

void build_units_and_anchors(scene *built)
{
    for (int i = 0; i < 16; i++) {
        const lookback_unit unit = (lookback_unit)(i / 4);
        const float right = (float)(i & 1), down = (float)(i >> 1 & 1);
        const float scale = unit >= LOOKBACK_UNIT_HEIGHTS ? 1 / 132.0F : 1;
        const float inwards = (2 + 13 * (float)unit) * scale;
        scene_add(built, LAYER(.unit = unit, .anchor = {right, down}, .pivot = {right, down},
                               .x = right ? -inwards : inwards, .y = down ? -inwards : inwards,
                               .width = 18 * scale, .height = i % 3 ? 9 * scale : 0,
                               .color = {1, i / 15.0F, 1 - i / 15.0F, 1}));
    }
}

static void build_rotation_and_aspect(scene *built)
{
    lookback_image *wide = scene_add_image(built, 8, 4, 0, patchwork);
    scene_add(built, LAYER(.image = wide, .x = 3, .y = 4));
    scene_add(built, LAYER(.image = wide, .x = 14, .y = 4, .unit = LOOKBACK_UNIT_FRAME_PIXELS,
                           .width = 24));
    scene_add(built, LAYER(.image = wide, .x = 60, .y = 4, .height = 24, .rotation = 0.3F));
    scene_add(built, LAYER(.image = wide, .unit = LOOKBACK_UNIT_SHARES, .x = 0.25F, .y = 0.6F,
                           .width = 0.4F, .pivot = {0.5F, 0.5F}, .rotation = -1));
    scene_add(built, LAYER(.image = wide, .unit = LOOKBACK_UNIT_HEIGHTS, .anchor = {0.75F, 0.5F},
                           .height = 0.2F, .pivot = {0.25F, 1}, .rotation = 8));
    scene_add(built, LAYER(.unit = LOOKBACK_UNIT_SHARES, .x = 0.8F, .y = 0.1F, .height = 0.15F,
                           .rotation = 0.785F));
    /* Partly and wholly out of sight. */
    scene_add(built, LAYER(.image = wide, .x = -20, .y = 110, .width = 64));
    scene_add(built, LAYER(.anchor = {1, 1}, .x = -10, .y = -10, .width = 100000));
    scene_add(built, LAYER(.x = -500, .width = 400));
}

static void build_triangles(scene *built)
{
    /* A square of two windings, whose diagonal runs through the centres of pixels. */
    static const lookback_vertex square[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {0, 1}, {1, 1}};
    static const lookback_vertex colored[] = {{0.5F, 0, .color = {1, 0, 0, 1}},
                                              {0, 1, .color = {0, 1, 0, 1}},
                                              {1.2F, 0.9F, .color = {0, 0, 1, 1}},
                                              {0.1F, 0.1F},
                                              {0.1F, 0.1F},
                                              {0.9F, 0.1F}};
    static const lookback_vertex mapped[] = {{0, 0, 1, 1}, {1, 0.2F, 1, 0}, {0.3F, 1, 0, 0.5F}};
    const lookback_shape shape = LOOKBACK_SHAPE_TRIANGLES;
    scene_add(built, LAYER(.shape = shape, .vertices = square, .vertex_count = 6, .x = 4, .y = 4,
                           .width = 40, .color = {1, 1, 1, 0.5F}));
    scene_add(built, LAYER(.shape = shape, .vertices = colored, .vertex_count = 6, .x = 60, .y = 2,
                           .width = 90, .height = 70, .color = {1, 0.8F, 1, 1}));
    scene_add(built, LAYER(.shape = shape, .vertices = mapped, .vertex_count = 3, .x = 20, .y = 60,
                           .width = 80, .height = 60, .rotation = 0.2F,
                           .image = scene_add_image(built, 6, 6, 0, patchwork)));
}

static void build_destinations(scene *built)
{
    for (int i = 0; i < 3; i++)
        scene_add(built, LAYER(.destination = (lookback_destination)i, .x = 10 + 50 * (float)i,
                               .y = 10, .width = 40, .color = {i == 0, i == 1, i == 2, 1}));
}

/* ---- Colour ---- */

void build_translucent_layers(scene *built)
{
    lookback_image *veil = scene_add_image(built, 8, 4, 0, fading_patchwork);
    scene_add(built, LAYER(.x = 10, .y = 10, .width = 100, .color = {0.8F, 0.5F, 0.2F, 0.6F}));
    scene_add(built, LAYER(.x = 60, .y = 30, .width = 100, .height = 40, .fade = 0.5F,
                           .color = {0.1F, 0.4F, 0.9F, 0.8F}));
    scene_add(built, LAYER(.x = 20, .y = 80, .width = 96, .image = veil, .fade = 0.2F,
                           .flags = LOOKBACK_LAYER_NEAREST, .color = {1, 0.7F, 0.9F, 0.9F}));
    scene_add(built, LAYER(.x = 130, .y = 80, .width = 30, .color = {0.5F, 0.25F, 0.75F, 1}));
    scene_add(built, LAYER(.width = 200, .fade = 1));
    scene_add(built, LAYER(.width = 200, .color = {1, 0, 0, 0}));
}

static void build_filtering(scene *built)
{
    lookback_image *picture = scene_add_image(built, 8, 4, 0, patchwork);
    lookback_image *spot = scene_add_image(built, 4, 4, 0, white_spot);
    scene_add(built, LAYER(.image = picture, .x = 4, .y = 4, .width = 80));
    scene_add(built, LAYER(.image = picture, .x = 90, .y = 4, .width = 80,
                           .flags = LOOKBACK_LAYER_NEAREST));
    scene_add(built, LAYER(.image = picture, .x = 90, .y = 50, .width = 48,
                           .flags = LOOKBACK_LAYER_NEAREST, .crop = {0.5F, 0.25F, 0.75F, 0.5F}));
    scene_add(built, LAYER(.x = 4, .y = 50, .width = 32, .height = 64));
    scene_add(built, LAYER(.image = spot, .x = 4, .y = 50, .width = 64));
    scene_add(built, LAYER(.image = picture, .x = 150, .y = 60, .crop = {0, 0.5F, 0.5F, 1}));
    scene_add(built, LAYER(.image = spot, .x = 150, .y = 80));
}

static void build_image_flags(scene *built)
{
    for (uint32_t flags = 0; flags < 8; flags++) {
        pattern *fill =
            flags & LOOKBACK_TEXTURE_PREMULTIPLIED ? premultiplied_patchwork : fading_patchwork;
        const uint32_t row = flags / 4;
        scene_add(built, LAYER(.image = scene_add_image(built, 5, 3 + (int)flags, flags, fill),
                               .x = 2 + 43 * (float)(flags % 4), .y = 2 + 64 * (float)row,
                               .width = 40, .height = 60));
    }
}

static void add_texture_layers(scene *built)
{
    for (uint32_t i = 0; i < 2 * built->texture_count; i++) {
        const uint32_t row = i % 2, column = i / 2;
        scene_add(built, LAYER(.texture = 1 + column, .flags = row ? LOOKBACK_LAYER_NEAREST : 0,
                               .x = 2 + 43 * (float)column, .y = 2 + 64 * (float)row, .width = 40));
    }
}

void build_host_textures(scene *built)
{
    scene_add_texture(built, 4, 4, 0, white_spot);
    scene_add_texture(built, 5, 6, LOOKBACK_TEXTURE_BOTTOM_UP | LOOKBACK_TEXTURE_OPAQUE,
                      fading_patchwork);
    scene_add_texture(built, 4, 5, LOOKBACK_TEXTURE_PREMULTIPLIED, premultiplied_patchwork);
    scene_add_texture(built, 5, 5, LOOKBACK_TEXTURE_LINEAR, fading_patchwork);
    add_texture_layers(built);
}

static void build_missing_textures(scene *built)
{
    scene_add_texture(built, 4, 4, 0, NULL);
    scene_add_texture(built, 4, 4, 0, patchwork);
    add_texture_layers(built);
    scene_add(built, LAYER(.texture = 4, .x = 100, .width = 50, .height = 50));
}

/* ---- Light ---- */

static void add_lit_layers(scene *built)
{
    static const lookback_vertex facets[] = {
        {0, 0, .normal = {-3, 0, 4}},          {1, 0, .normal = {-3, 0, 4}},
        {0, 1, .normal = {-3, 0, 4}},          {1.2F, 0, .normal = {0.6F, 0, 0.8F}},
        {1.2F, 1, .normal = {0, -0.6F, 0.8F}}, {0.2F, 1}};
    const uint32_t lit = LOOKBACK_LAYER_LIT;
    lookback_image *dome = scene_add_image(built, 8, 8, 0, dome_normals);
    scene_add(built, LAYER(.flags = lit, .x = 4, .y = 4, .width = 60, .height = 40, .bevel = 8,
                           .ambient = 0.1F, .color = {0.9F, 0.8F, 0.7F, 1}));
    scene_add(built, LAYER(.flags = lit, .unit = LOOKBACK_UNIT_HEIGHTS, .x = 0.75F, .y = 0.02F,
                           .width = 0.3F, .height = 0.2F, .bevel = 0.05F, .rotation = 1));
    scene_add(built, LAYER(.flags = lit, .shape = LOOKBACK_SHAPE_POLYGON, .sides = 6, .x = 120,
                           .y = 4, .width = 52, .bevel = 9, .ambient = 0.05F));
    scene_add(built, LAYER(.flags = lit, .shape = LOOKBACK_SHAPE_TRIANGLES, .vertices = facets,
                           .vertex_count = 6, .x = 10, .y = 60, .width = 44, .rotation = 0.15F));
    scene_add(built, LAYER(.flags = lit, .normal_map = dome, .x = 70, .y = 60, .width = 48,
                           .height = 48, .fade = 0.25F));
    scene_add(built, LAYER(.flags = lit | LOOKBACK_LAYER_NEAREST, .normal_map = dome, .x = 148,
                           .y = 86, .width = 40, .pivot = {0.5F, 0.5F}, .rotation = 2,
                           .image = scene_add_image(built, 4, 4, 0, patchwork)));
    scene_add(built, LAYER(.x = 4, .y = 116, .width = 30, .height = 12, .bevel = 3));
    /* Rims that meet. */
    scene_add(built,
              LAYER(.flags = lit, .x = 40, .y = 112, .width = 44, .height = 18, .bevel = 30));
    scene_add(built, LAYER(.flags = lit, .shape = LOOKBACK_SHAPE_POLYGON, .sides = 4, .x = 88,
                           .y = 110, .width = 50, .height = 22, .bevel = 5));
}

static void build_one_light(scene *built)
{
    built->lights[built->light_count++] = LIGHT(.direction = {-4, -2, 2}, .intensity = 0.8F);
    add_lit_layers(built);
}

static void build_four_lights(scene *built)
{
    built->lights[0] = LIGHT(.direction = {1, 0, 0}, .color = {1, 0, 0}, .intensity = 0.5F);
    built->lights[1] = LIGHT(.direction = {0, 9, 3}, .color = {0, 2, 0}, .intensity = 0.3F);
    built->lights[2] = LIGHT(.color = {0.5F, 0.5F, 1}, .intensity = 0.4F);
    built->lights[3] = LIGHT(.direction = {-1, -1, -1}, .intensity = 0.4F);
    built->light_count = 4;
    add_lit_layers(built);
}

scene *next_exhibit(const exhibit **shown)
{
    static const exhibit gallery[] = {{"a red quarter", build_red_quarter},
                                      {"a grid of polygons", build_polygon_grid},
                                      {"large polygons", build_large_polygons},
                                      {"units and anchors", build_units_and_anchors},
                                      {"rotation and aspect", build_rotation_and_aspect},
                                      {"triangles", build_triangles},
                                      {"destinations", build_destinations},
                                      {"translucent layers", build_translucent_layers},
                                      {"filtering", build_filtering},
                                      {"flags of images", build_image_flags},
                                      {"host textures", build_host_textures},
                                      {"missing textures", build_missing_textures},
                                      {"no light", add_lit_layers},
                                      {"one light", build_one_light},
                                      {"four lights", build_four_lights}};
    *shown = *shown ? *shown + 1 : gallery;
    if (*shown == gallery + COUNT_OF(gallery))
        return NULL;
    scene *built = scene_create();
    (*shown)->build(built);
    return built;
}
