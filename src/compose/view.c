#include "compose/view.h"

#include "base/numbers.h"
#include "core/video.h"

struct lb_view lb_clip_view(const struct lb_picture *frame, struct lb_size clip)
{
    return (struct lb_view){.destination = LOOKBACK_TO_CLIP, .size = clip, .frame = *frame};
}

lookback_result lb_screen_view(struct lb_view *view, struct lb_size size, uint32_t flags)
{
    LB_TRY(lb_check_frame(0, size, flags));
    *view = (struct lb_view){
        .destination = LOOKBACK_TO_SCREEN,
        .size = size,
        .bottom_up = flags & LOOKBACK_FRAME_BOTTOM_UP,
        .frame = {.right = (int32_t)size.width,
                  .bottom = (int32_t)size.height,
                  .step = {1, 1},
                  .source_size = {(float)size.width, (float)size.height}},
    };
    return LOOKBACK_OK;
}

lookback_result lb_view_set_color(struct lb_view *view, enum lb_storage storage,
                                  lookback_color color, float white_nits)
{
    return lb_picture_set_color(&view->frame, storage, color, white_nits, 0);
}

lookback_result lb_read_textures(lookback_texture kept[LOOKBACK_MAX_TEXTURES],
                                 const lookback_texture *textures, uint32_t count)
{
    if (count > LOOKBACK_MAX_TEXTURES || (count && !textures))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "`textures` must hold `texture_count`, up to %d.",
                       LOOKBACK_MAX_TEXTURES);
    for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++) {
        kept[i] = i < count && textures[i].handle ? textures[i] : (lookback_texture){0};
        const lookback_texture *texture = &kept[i];
        if (texture->handle && (!texture->width || !texture->height ||
                                LB_MAX(texture->width, texture->height) > LOOKBACK_MAX_SOURCE_SIDE))
            return LB_FAIL(LOOKBACK_ERROR_INVALID,
                           "Texture %zu is %ux%u, but its width and height must each be 1 to %d.",
                           i + 1, texture->width, texture->height, LOOKBACK_MAX_SOURCE_SIDE);
        if (texture->flags >= LB_TEXTURE_VERBATIM || texture->reserved)
            return LB_FAIL(LOOKBACK_ERROR_INVALID,
                           "Texture %zu has an unknown flag, or `reserved` is not zero.", i + 1);
    }
    return LOOKBACK_OK;
}

bool lb_layer_shows(const lookback_layer *layer, const struct lb_view *view)
{
    return (layer->destination == LOOKBACK_TO_BOTH || layer->destination == view->destination) &&
           layer->color[3] > 0 && (!layer->texture || view->textures[layer->texture - 1].width);
}

bool lb_any_layer_shows(const struct lb_scene *scene, const struct lb_view *view)
{
    for (size_t i = 0; i < scene->layers.count; i++)
        if (lb_layer_shows(&scene->layers.items[i].given, view))
            return true;
    return false;
}

lookback_result lb_copy_describe(struct lb_copy_drawing *drawing, const struct lb_copy *copy)
{
    if (copy->flags & ~(uint32_t)LOOKBACK_LAYER_NEAREST)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "A copy takes no flag but LOOKBACK_LAYER_NEAREST.");
    LB_TRY(lb_check_frame(0, copy->source_size, copy->source_flags));
    LB_TRY(lb_screen_view(&drawing->view, copy->destination_size, copy->destination_flags));
    if (!copy->size.width != !copy->size.height)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Set a copy's width and height both, or neither.");
    const struct lb_size size = copy->size.width ? copy->size : copy->destination_size;
    drawing->view.textures[0] = (lookback_texture){
        .width = copy->source_size.width,
        .height = copy->source_size.height,
        .flags = LB_TEXTURE_VERBATIM | LOOKBACK_TEXTURE_PREMULTIPLIED |
                 (copy->source_flags & LOOKBACK_FRAME_BOTTOM_UP ? LOOKBACK_TEXTURE_BOTTOM_UP : 0),
    };
    drawing->layer = (struct lb_layer){.given = {.flags = copy->flags,
                                                 .x = (float)copy->x,
                                                 .y = (float)copy->y,
                                                 .width = (float)size.width,
                                                 .height = (float)size.height,
                                                 .color = {1, 1, 1, 1},
                                                 .texture = 1,
                                                 .crop = {0, 0, 1, 1},
                                                 .sides = 4}};
    drawing->scene = (struct lb_scene){.layers = {&drawing->layer, 1}};
    return LOOKBACK_OK;
}

void lb_copy_set_storage(struct lb_copy_drawing *drawing, enum lb_storage source,
                         enum lb_storage destination)
{
    /* Between two of a kind nothing is converted, so HDR is not clipped. */
    if (source != LB_STORAGE_UNORM && destination == LB_STORAGE_UNORM)
        drawing->view.textures[0].flags |= LOOKBACK_TEXTURE_LINEAR;
    if (source == LB_STORAGE_UNORM && destination != LB_STORAGE_UNORM)
        drawing->view.frame.transfer = LB_TRANSFER_LINEAR;
}
