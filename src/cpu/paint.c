#include "cpu/paint.h"

#include "base/numbers.h"

#include <math.h>

typedef struct {
    float of[4];
} color;

static bool covers(const struct lb_triangle *triangle, float x, float y)
{
    for (size_t i = 0; i < 3; i++) {
        const float *edge = triangle->edges[i], inside = edge[0] * x + edge[1] * y + edge[2];
        if ((inside != 0 ? inside : edge[0] != 0 ? edge[0] : edge[1]) <= 0)
            return false;
    }
    return true;
}

static color slope_at(const struct lb_slope *slope, const float offset[2])
{
    color value;
    for (size_t i = 0; i < 4; i++)
        value.of[i] = slope->at[i] + slope->right[i] * offset[0] + slope->down[i] * offset[1];
    return value;
}

static color sample_at(const struct lb_draw_list *list, struct lb_sampling sampling,
                       const float crop[4], color place)
{
    const struct lb_texels *texels = list->uses.items[sampling.source];
    uint32_t first[2];
    float share[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const float size = (float)(axis ? texels->height : texels->width);
        const float low = fminf(fmaxf(floorf(crop[axis] * size + 0.01F), 0), size - 1);
        const float high = fminf(fmaxf(ceilf(crop[axis + 2] * size - 0.01F) - 1, low), size - 1);
        const float exact = place.of[axis] * size;
        const float at = fminf(
            fmaxf(sampling.flags & LB_SAMPLE_NEAREST ? floorf(exact) : exact - 0.5F, low), high);
        first[axis] = (uint32_t)at;
        share[axis] = at - floorf(at);
    }
    color sum = {{0}};
    for (uint32_t i = 0; i < 4; i++) {
        const float weight = (i & 1 ? share[0] : 1 - share[0]) * (i & 2 ? share[1] : 1 - share[1]);
        const size_t texel = (size_t)(first[1] + i / 2) * texels->width + first[0] + i % 2;
        for (size_t channel = 0; weight > 0 && channel < 4; channel++)
            sum.of[channel] += weight / 255 * (float)texels->rgba[texel][channel];
    }
    return sum;
}

static color light_on(const struct lb_draw_list *list, const struct lb_triangle *triangle,
                      const float offset[2], color place)
{
    color normal = slope_at(&triangle->normal, offset);
    if (triangle->normal_map.width) {
        const color texel = sample_at(list, triangle->normal_map, triangle->crop, place);
        float mapped[3] = {0, 0, 1};
        for (size_t i = 0; i < 3 && texel.of[3] > 0; i++)
            mapped[i] = texel.of[i] / texel.of[3] * 2 - 1;
        const float cosine = triangle->turn[0], sine = triangle->turn[1];
        normal = (color){{mapped[0] * cosine + mapped[1] * sine,
                          mapped[0] * sine - mapped[1] * cosine, mapped[2], normal.of[3]}};
    }
    const float *n = normal.of;
    const float length = fmaxf(sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 1e-6F);
    color light = {{n[3], n[3], n[3]}};
    for (size_t i = 0; i < LOOKBACK_MAX_LIGHTS; i++) {
        const float *towards = lb_list_header(list)->lights[i][0];
        const float facing = (n[0] * towards[0] + n[1] * towards[1] + n[2] * towards[2]) / length;
        for (size_t channel = 0; channel < 3; channel++)
            light.of[channel] += lb_list_header(list)->lights[i][1][channel] * fmaxf(facing, 0);
    }
    return light;
}

static color shade(const struct lb_draw_list *list, const struct lb_triangle *triangle, float x,
                   float y)
{
    const float offset[] = {x - triangle->corners[0][0], y - triangle->corners[0][1]};
    const color place = slope_at(&triangle->place, offset);
    color shaded = slope_at(&triangle->color, offset);
    if (triangle->picture.width) {
        const color texel = sample_at(list, triangle->picture, triangle->crop, place);
        for (size_t i = 0; i < 4; i++)
            shaded.of[i] *= texel.of[i];
    }
    if (triangle->picture.flags & LB_SHADE_LIT) {
        const color light = light_on(list, triangle, offset, place);
        for (size_t i = 0; i < 3; i++)
            shaded.of[i] = fminf(fmaxf(shaded.of[i] * light.of[i], 0), shaded.of[3]);
    }
    return shaded;
}

/* All of a tile's triangles at one pixel, premultiplied. */
static color layers_at(const struct lb_draw_list *list, const uint32_t tile[2], uint32_t column,
                       uint32_t row)
{
    const float x = (float)column + 0.5F, y = (float)row + 0.5F;
    color sum = {{0}};
    for (uint32_t word = tile[0]; word < tile[1]; word++) {
        const struct lb_triangle *triangle = &lb_list_triangles(list)[list->words.items[word]];
        if (!covers(triangle, x, y))
            continue;
        const color over = shade(list, triangle, x, y);
        for (size_t i = 0; i < 4; i++)
            sum.of[i] = over.of[i] + sum.of[i] * (1 - over.of[3]);
    }
    return sum;
}

/* Y, Cb and Cr are linear in the colour, so blending them is the same as blending it. */
static void blend(uint8_t *value, size_t plane, color over)
{
    /* BT.709, limited range; the last of each row is the level of black. */
    static const float matrix[3][4] = {{46.559F, 156.629F, 15.812F, 16},
                                       {-25.664F, -86.336F, 112, 128},
                                       {112, -101.730F, -10.270F, 128}};
    float sum = (float)*value * (1 - over.of[3]) + 0.5F;
    for (size_t i = 0; i < 4; i++)
        sum += matrix[plane][i] * over.of[i];
    *value = (uint8_t)fminf(fmaxf(sum, 0), 255);
}

static uint8_t *value_at(const struct lb_surface *surface, size_t plane, size_t x, size_t y)
{
    if (plane > 0 && surface->kind == LB_SURFACE_HOST_NV12) {
        x = 2 * x + plane - 1;
        plane = 1;
    }
    return surface->memory + surface->offsets[plane] + y * surface->pitches[plane] + x;
}

static void paint_quad(const struct lb_draw_list *list, const uint32_t tile[2],
                       const struct lb_surface *surface, uint32_t x, uint32_t y)
{
    color mean = {{0}};
    for (uint32_t i = 0; i < 4; i++) {
        const color over = layers_at(list, tile, x + i % 2, y + i / 2);
        blend(value_at(surface, 0, x + i % 2, y + i / 2), 0, over);
        for (size_t channel = 0; channel < 4; channel++)
            mean.of[channel] += over.of[channel] / 4;
    }
    blend(value_at(surface, 1, x / 2, y / 2), 1, mean);
    blend(value_at(surface, 2, x / 2, y / 2), 2, mean);
}

void lb_paint(const struct lb_draw_list *list, const struct lb_surface *surface)
{
    for (size_t i = 0; i < list->touched_tiles; i++) {
        const struct lb_list_header *header = lb_list_header(list);
        const uint32_t touched = list->words.items[header->touched_at + i];
        const uint32_t column = touched & 0xFFFF, row = touched >> 16;
        const uint32_t *tile =
            &list->words.items[header->tiles_at + row * header->tiles_across + column];
        const uint32_t right = LB_MIN((column + 1) * LB_TILE_WIDTH, surface->width);
        const uint32_t bottom = LB_MIN((row + 1) * LB_TILE_HEIGHT, surface->height);
        for (uint32_t y = row * LB_TILE_HEIGHT; y < bottom; y += 2)
            for (uint32_t x = column * LB_TILE_WIDTH; x < right; x += 2)
                paint_quad(list, tile, surface, x, y);
    }
}
