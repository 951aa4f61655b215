/* Where a layer's box lies in a view. */
#ifndef LB_PLACEMENT_H
#define LB_PLACEMENT_H

#include "compose/view.h"

struct lb_point {
    double x, y;
};

/* In the view's pixels. */
struct lb_placement {
    struct lb_point corner; /* the box's top left one */
    struct lb_point size;
    double cosine, sine;
    double bevel;
};

/* `picture` is the size of the layer's picture, or zero. */
struct lb_placement lb_place(const struct lb_layer *layer, struct lb_size picture,
                             const struct lb_view *view);

static inline struct lb_point lb_turn(const struct lb_placement *box, struct lb_point offset)
{
    return (struct lb_point){offset.x * box->cosine - offset.y * box->sine,
                             offset.x * box->sine + offset.y * box->cosine};
}

/* The view's position at this many pixels from the box's corner, along its sides. */
static inline struct lb_point lb_box_point(const struct lb_placement *box, struct lb_point offset)
{
    const struct lb_point turned = lb_turn(box, offset);
    return (struct lb_point){box->corner.x + turned.x, box->corner.y + turned.y};
}

#endif
