/* What a scene is drawn onto: the clip, or a target of the host's. */
#ifndef LB_VIEW_H
#define LB_VIEW_H

#include "compose/picture.h"
#include "compose/scene.h"

/* Beside lookback_texture_flags: its colour is converted with no regard to alpha. */
enum { LB_TEXTURE_VERBATIM = 1 << 4 };

/* It has no padding, and is compared as bytes. */
struct lb_view {
    lookback_destination destination;
    struct lb_size size;
    uint32_t bottom_up;
    /* Where the game's frame lies. For the screen, `transfer` and `to_white` are the target's. */
    struct lb_picture frame;
    lookback_texture textures[LOOKBACK_MAX_TEXTURES];
};

struct lb_view lb_clip_view(const struct lb_picture *frame, struct lb_size clip);

/* Checks the size and the flags. It holds sRGB until lb_view_set_color(). */
lookback_result lb_screen_view(struct lb_view *view, struct lb_size size, uint32_t flags);
lookback_result lb_view_set_color(struct lb_view *view, enum lb_storage storage,
                                  lookback_color color, float white_nits);

/* Checks the host's textures, and fills `kept`, with zeros after them. */
lookback_result lb_read_textures(lookback_texture kept[LOOKBACK_MAX_TEXTURES],
                                 const lookback_texture *textures, uint32_t count);

/* Whether it is meant for the view, and is not invisible. It may still lie outside. */
bool lb_layer_shows(const lookback_layer *layer, const struct lb_view *view);
bool lb_any_layer_shows(const struct lb_scene *scene, const struct lb_view *view);

/* A copy between render targets, in the terms of the public structs. */
struct lb_copy {
    uint32_t flags;
    int32_t x, y;
    struct lb_size size;
    struct lb_size source_size, destination_size;
    uint32_t source_flags, destination_flags;
};

/* Each graphics API's public struct has these fields. */
#define LB_COPY_OF(given)                                                                          \
    {                                                                                              \
        (given)->flags, (given)->x, (given)->y, {(given)->width, (given)->height},                 \
            {(given)->source.width, (given)->source.height},                                       \
            {(given)->destination.width, (given)->destination.height}, (given)->source.flags,      \
            (given)->destination.flags                                                             \
    }

/* A copy is drawn, unblended, as one layer that shows the view's first texture. */
struct lb_copy_drawing {
    struct lb_view view; /* the back end sets that texture's handle */
    struct lb_layer layer;
    struct lb_scene scene; /* points at `layer` */
};

lookback_result lb_copy_describe(struct lb_copy_drawing *drawing, const struct lb_copy *copy);
void lb_copy_set_storage(struct lb_copy_drawing *drawing, enum lb_storage source,
                         enum lb_storage destination);

#endif
