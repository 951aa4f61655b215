#include "session/clip_layers.h"
#include "session/folder.h"

#include <stdio.h>

enum { LAYERS_PER_REDACTION = 3 };

const struct region *regions_find_outside(const struct regions *regions, struct size clip)
{
    for (const struct region *each = regions->list; each < regions->list + regions->count; each++) {
        if (each->x >= (int32_t)clip.width || each->y >= (int32_t)clip.height ||
            each->x + each->width <= 0 || each->y + each->height <= 0)
            return each;
    }
    return NULL;
}

const char *region_text(const struct region *region, char text[REGION_TEXT_SIZE])
{
    snprintf(text, REGION_TEXT_SIZE, "%d,%d,%d,%d", region->x, region->y, region->width,
             region->height);
    return text;
}

/* ---- In the session's folder ---- */

static bool write_regions(cJSON *settings, const char *key, const struct regions *regions)
{
    cJSON *list = cJSON_AddArrayToObject(settings, key);
    for (int i = 0; list && i < regions->count; i++) {
        const struct region *region = &regions->list[i];
        const int numbers[] = {region->x, region->y, region->width, region->height};
        if (!cJSON_AddItemToArray(list, cJSON_CreateIntArray(numbers, 4)))
            return false;
    }
    return list != NULL;
}

static bool read_coordinate(const cJSON *numbers, int index, int32_t *coordinate)
{
    const double number = cJSON_GetNumberValue(cJSON_GetArrayItem(numbers, index));
    const bool valid = number >= -MAX_COORDINATE && number <= MAX_COORDINATE; /* so not NaN */
    *coordinate = valid ? (int32_t)number : 0;
    return valid;
}

static bool read_regions(const cJSON *settings, const char *key, struct regions *regions)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(settings, key);
    regions->count = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        struct region region;
        if (regions->count == MAX_REGIONS || !read_coordinate(item, 0, &region.x) ||
            !read_coordinate(item, 1, &region.y) || !read_coordinate(item, 2, &region.width) ||
            !read_coordinate(item, 3, &region.height))
            return false;
        regions->list[regions->count++] = region;
    }
    return true;
}

bool clip_layers_write(cJSON *settings, const struct clip_layers *layers)
{
    return write_regions(settings, "redactions", &layers->redactions) &&
           write_regions(settings, "pictures", &layers->pictures);
}

bool clip_layers_read(const cJSON *settings, struct clip_layers *layers)
{
    return read_regions(settings, "redactions", &layers->redactions) &&
           read_regions(settings, "pictures", &layers->pictures);
}

bool clip_layers_picture_path(const char *session_folder, int index, char path[PATH_MAX])
{
    char name[32];
    snprintf(name, sizeof name, "picture-%d", index);
    return path_join(path, session_folder, name);
}

/* ---- As an overlay ---- */

static lookback_layer layer_at(const struct region *region, lookback_shape shape)
{
    return (lookback_layer){
        .struct_size = sizeof(lookback_layer),
        .shape = shape,
        .destination = LOOKBACK_TO_CLIP,
        .x = (float)region->x,
        .y = (float)region->y,
        .width = (float)region->width,
        .height = (float)region->height,
    };
}

/* The same place in another unit, of which the clip spans `whole`. It is drawn in by a hair, since
 * a rounding error would make it grow by two pixels. */
static lookback_layer in_unit(lookback_layer layer, lookback_unit unit, struct size whole,
                              struct size clip)
{
    const float hair = 0.125F;
    const float across = (float)whole.width / (float)clip.width;
    const float down = (float)whole.height / (float)clip.height;
    layer.unit = unit;
    layer.x = (layer.x + hair) * across;
    layer.y = (layer.y + hair) * down;
    layer.width = (layer.width - 2 * hair) * across;
    layer.height = (layer.height - 2 * hair) * down;
    return layer;
}

/* When its window changes size, a game either scales what it shows or keeps it at the same pixels.
 * Both places are hidden, from the first such frame. Until then all three coincide. */
static uint32_t add_redaction(lookback_layer *list, const struct region *region,
                              const struct first_window *window)
{
    list[0] = layer_at(region, LOOKBACK_SHAPE_REDACTION);
    if (!window)
        return 1;
    const struct size even = {window->size.width & ~1U, window->size.height & ~1U};
    list[1] = in_unit(list[0], LOOKBACK_UNIT_SHARES, (struct size){1, 1}, window->clip);
    list[2] = in_unit(list[0], LOOKBACK_UNIT_FRAME_PIXELS,
                      size_equals(even, window->clip) ? even : window->size, window->clip);
    return LAYERS_PER_REDACTION;
}

lookback_result clip_layers_compose(const struct clip_layers *layers, lookback_image *const *images,
                                    const struct first_window *window, lookback_overlay **overlay)
{
    lookback_layer list[(LAYERS_PER_REDACTION + 1) * MAX_REGIONS];
    uint32_t count = 0;
    for (int i = 0; i < layers->redactions.count; i++)
        count += add_redaction(list + count, &layers->redactions.list[i], window);
    for (int i = 0; i < layers->pictures.count; i++) {
        list[count] = layer_at(&layers->pictures.list[i], LOOKBACK_SHAPE_RECTANGLE);
        list[count++].image = images[i];
    }

    *overlay = NULL;
    if (!count)
        return LOOKBACK_OK;
    lookback_result result = lookback_overlay_create(overlay);
    if (result == LOOKBACK_OK)
        result = lookback_overlay_set(*overlay, list, count);
    if (result < 0) {
        lookback_overlay_release(*overlay);
        *overlay = NULL;
    }
    return result;
}
