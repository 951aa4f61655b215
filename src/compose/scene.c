#include "compose/scene.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "compose/font.h"
#include "notes/text.h"
#include "ring/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Far beyond any screen, and small enough that products of three stay finite. */
#define LARGEST_NUMBER 1e6F
#define DEFAULT_TEXT_SIZE 24.0F

static bool are_sane(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= LARGEST_NUMBER))
            return false;
    return true;
}

static bool are_zero(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != 0)
            return false;
    return true;
}

static void settle_color(float color[4], float by_default)
{
    const bool unset = are_zero(color, 4);
    for (size_t i = 0; i < 4; i++)
        color[i] = !unset ? LB_CLAMP(color[i], 0, 1) : i < 3 ? by_default : 1;
}

static lookback_result check_numbers(const lookback_layer *layer)
{
    const float numbers[] = {layer->x,    layer->y,         layer->width,   layer->height,
                             layer->fade, layer->text_size, layer->ambient, layer->bevel};
    if (!are_sane(numbers, LB_COUNT(numbers)) || !are_sane(layer->anchor, 2) ||
        !are_sane(layer->pivot, 2) || !are_sane(layer->color, 4) || !are_sane(layer->crop, 4) ||
        !isfinite(layer->rotation))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "It has a number that is NaN or beyond a million.");
    if (layer->width < 0 || layer->height < 0 || layer->bevel < 0 || layer->ambient < 0)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Its width, height, bevel or ambient is negative.");
    return LOOKBACK_OK;
}

static lookback_result check_choices(const lookback_layer *layer)
{
    const uint32_t known =
        LOOKBACK_LAYER_NEAREST | LOOKBACK_LAYER_MAP_TO_SCREEN | LOOKBACK_LAYER_LIT;
    if (layer->flags & ~known || layer->reserved || layer->shape > LOOKBACK_SHAPE_REDACTION ||
        layer->destination > LOOKBACK_TO_CLIP || layer->unit > LOOKBACK_UNIT_SHARES)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "It has an unknown flag, shape, destination or "
                                               "unit, or `reserved` is not zero.");
    const int pictures = !!layer->texture + !!layer->image + !!layer->text;
    if (pictures > 1)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "It takes only one of a texture, an image and text.");
    if (layer->texture > LOOKBACK_MAX_TEXTURES)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Its texture is %u; they are numbered 1 to %d.",
                       layer->texture, LOOKBACK_MAX_TEXTURES);
    if (layer->shape == LOOKBACK_SHAPE_POLYGON &&
        (layer->sides < 3 || layer->sides > LOOKBACK_MAX_POLYGON_SIDES))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "A polygon has 3 to %d sides, not %u.",
                       LOOKBACK_MAX_POLYGON_SIDES, layer->sides);
    if (layer->shape == LOOKBACK_SHAPE_TRIANGLES &&
        (layer->vertex_count % 3 || (layer->vertex_count && !layer->vertices)))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Its `vertices` must be three for each triangle.");
    if (layer->shape == LOOKBACK_SHAPE_REDACTION &&
        (pictures || layer->flags & LOOKBACK_LAYER_LIT || layer->destination == LOOKBACK_TO_SCREEN))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "A redaction has no picture or light, and is not for the screen.");
    return LOOKBACK_OK;
}

static void fill_defaults(lookback_layer *layer)
{
    const bool redacts = layer->shape == LOOKBACK_SHAPE_REDACTION;
    settle_color(layer->color, redacts ? 0 : 1);
    layer->color[3] = redacts ? 1 : layer->color[3] * (1 - LB_CLAMP(layer->fade, 0, 1));
    if (redacts)
        layer->destination = LOOKBACK_TO_CLIP;
    if (are_zero(layer->crop, 4))
        layer->crop[2] = layer->crop[3] = 1;
    if (layer->shape != LOOKBACK_SHAPE_POLYGON)
        layer->sides = 4;
    if (layer->shape != LOOKBACK_SHAPE_TRIANGLES)
        layer->vertex_count = 0;
    if (!(layer->flags & LOOKBACK_LAYER_LIT)) {
        layer->bevel = 0;
        layer->normal_map = NULL;
    }
}

static size_t count_triangles(const lookback_layer *layer)
{
    if (layer->shape == LOOKBACK_SHAPE_TRIANGLES)
        return layer->vertex_count / 3;
    return layer->sides * (layer->bevel > 0 ? 3 : 1) - 2;
}

static lookback_result add_vertices(struct lb_scene *scene, const lookback_layer *layer)
{
    for (size_t i = 0; i < layer->vertex_count; i++) {
        lookback_vertex vertex = layer->vertices[i];
        const float places[] = {vertex.x, vertex.y, vertex.u, vertex.v};
        if (!are_sane(places, 4) || !are_sane(vertex.color, 4) || !are_sane(vertex.normal, 3))
            return LB_FAIL(LOOKBACK_ERROR_INVALID,
                           "Its vertex %zu has a number that is NaN or beyond a million.", i);
        settle_color(vertex.color, 1);
        const float length = hypotf(hypotf(vertex.normal[0], vertex.normal[1]), vertex.normal[2]);
        for (size_t axis = 0; axis < 3; axis++)
            vertex.normal[axis] = length > 0 ? vertex.normal[axis] / length : (float)(axis == 2);
        if (!LB_PUSH(&scene->vertices, vertex))
            return LB_OUT_OF_MEMORY();
    }
    return LOOKBACK_OK;
}

static lookback_image *find_text(const struct lb_scene *scene, struct lb_text_key key)
{
    for (size_t i = 0; i < scene->layers.count; i++) {
        const struct lb_layer *layer = &scene->layers.items[i];
        if (layer->text.hash == key.hash && layer->text.font == key.font &&
            layer->text.size == key.size)
            return layer->given.image;
    }
    return NULL;
}

/* Gives the layer a reference to its picture. */
static lookback_result take_picture(struct lb_layer *layer, const struct lb_scene *with_texts)
{
    lookback_layer *given = &layer->given;
    if (given->text) {
        char text[LOOKBACK_MAX_TEXT_BYTES + 1];
        const size_t length = lb_clean_text(text, LOOKBACK_MAX_TEXT_BYTES, given->text);
        layer->text = (struct lb_text_key){lb_hash(text, length), lb_font_id(given->font),
                                           given->text_size ? given->text_size : DEFAULT_TEXT_SIZE};
        if (!length)
            given->color[3] = 0;
        given->image = find_text(with_texts, layer->text);
        if (!given->image)
            return lookback_image_from_text(given->text, given->font, layer->text.size,
                                            &given->image);
    }
    lb_image_retain(given->image);
    return LOOKBACK_OK;
}

static lookback_result add_layer(struct lb_scene *scene, const void *given, size_t *triangles,
                                 const struct lb_scene *with_texts)
{
    struct lb_layer layer = {.first_vertex = scene->vertices.count};
    LB_TRY(lb_read_sized(&layer.given, sizeof layer.given, given, "lookback_layer"));
    LB_TRY(check_choices(&layer.given));
    LB_TRY(check_numbers(&layer.given));
    fill_defaults(&layer.given);
    *triangles += count_triangles(&layer.given);
    if (*triangles > LOOKBACK_MAX_TRIANGLES)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "With it the overlay has more than %d triangles.",
                       LOOKBACK_MAX_TRIANGLES);
    LB_TRY(add_vertices(scene, &layer.given));
    LB_TRY(take_picture(&layer, with_texts));
    lb_image_retain(layer.given.normal_map);
    layer.given.text = NULL;
    layer.given.font = NULL;
    layer.given.vertices = NULL;
    scene->layers.items[scene->layers.count++] = layer;
    return LOOKBACK_OK;
}

/* The caller's struct may be of another age, and so of another size. */
static const lookback_layer *layer_at(const lookback_layer *layers, size_t index)
{
    return (const void *)((const char *)layers + index * layers->struct_size);
}

/* No layer was ever shorter. One cut short by the size of a pointer would hide nothing. */
static bool has_its_size(const lookback_layer *layer, const lookback_layer *first)
{
    return layer->struct_size == first->struct_size && lb_is_struct_size(layer->struct_size) &&
           layer->struct_size > offsetof(lookback_layer, normal_map);
}

bool lb_layers_may_redact(const lookback_layer *layers, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        const lookback_layer *layer = layer_at(layers, i);
        if (!has_its_size(layer, layers) || layer->shape == LOOKBACK_SHAPE_REDACTION)
            return true;
    }
    return false;
}

lookback_result lb_scene_read(struct lb_scene *scene, const lookback_layer *layers, uint32_t count,
                              const struct lb_scene *with_texts)
{
    if (count > LOOKBACK_MAX_LAYERS)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "An overlay has at most %d layers, not %u.",
                       LOOKBACK_MAX_LAYERS, count);
    if (!LB_RESERVE(&scene->layers, count))
        return LB_OUT_OF_MEMORY();
    size_t triangles = 0;
    for (size_t i = 0; i < count; i++) {
        const lookback_layer *layer = layer_at(layers, i);
        const lookback_result result =
            has_its_size(layer, layers)
                ? add_layer(scene, layer, &triangles, with_texts)
                : LB_FAIL(LOOKBACK_ERROR_INVALID, "Set its struct_size to sizeof(lookback_layer).");
        if (result < 0)
            return LB_FAIL(result, "Layer %zu cannot be drawn. %s", i, lookback_error_message());
    }
    return LOOKBACK_OK;
}

lookback_result lb_scene_copy(struct lb_scene *scene, const struct lb_scene *from)
{
    if (!LB_RESERVE(&scene->layers, from->layers.count) ||
        !LB_RESERVE(&scene->vertices, from->vertices.count))
        return LB_OUT_OF_MEMORY();
    for (size_t i = 0; i < from->layers.count; i++) {
        const struct lb_layer *layer = &from->layers.items[i];
        lb_image_retain(layer->given.image);
        lb_image_retain(layer->given.normal_map);
        scene->layers.items[scene->layers.count++] = *layer;
    }
    for (size_t i = 0; i < from->vertices.count; i++)
        scene->vertices.items[scene->vertices.count++] = from->vertices.items[i];
    return LOOKBACK_OK;
}

void lb_scene_empty(struct lb_scene *scene)
{
    for (size_t i = 0; i < scene->layers.count; i++) {
        lookback_image_release(scene->layers.items[i].given.image);
        lookback_image_release(scene->layers.items[i].given.normal_map);
    }
    scene->layers.count = scene->vertices.count = 0;
}

void lb_scene_free(struct lb_scene *scene)
{
    lb_scene_empty(scene);
    free(scene->layers.items);
    free(scene->vertices.items);
}
