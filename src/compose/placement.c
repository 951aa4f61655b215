#include "compose/placement.h"

#include <math.h>

/* What a unit refers to, in the view's pixels. */
struct space {
    struct lb_point corner, size;
    struct lb_point unit;
    struct lb_point pixel; /* of a picture that is shown at its own size */
};

static struct space space_of(lookback_unit unit, const struct lb_view *view)
{
    if (unit == LOOKBACK_UNIT_PIXELS)
        return (struct space){{0, 0}, {view->size.width, view->size.height}, {1, 1}, {1, 1}};
    const struct lb_picture *frame = &view->frame;
    const struct lb_point pixel = {1 / (double)frame->step[0], 1 / fabs((double)frame->step[1])};
    const struct lb_point size = {frame->source_size[0] * pixel.x, frame->source_size[1] * pixel.y};
    /* Fitting rounds the picture's sides, so its pixels are not quite square. A layer is stretched
     * with them, or a redaction would drift off what it hides. */
    const struct lb_point units[] = {
        [LOOKBACK_UNIT_FRAME_PIXELS] = pixel,
        [LOOKBACK_UNIT_HEIGHTS] = {frame->source_size[1] * pixel.x, size.y},
        [LOOKBACK_UNIT_SHARES] = size,
    };
    return (struct space){{frame->left, frame->top}, size, units[unit], pixel};
}

static struct lb_point box_size(const lookback_layer *layer, struct lb_size picture,
                                const struct space *space)
{
    const struct lb_point own = {picture.width * fabs((double)layer->crop[2] - layer->crop[0]),
                                 picture.height * fabs((double)layer->crop[3] - layer->crop[1])};
    const struct lb_point size = {layer->width * space->unit.x, layer->height * space->unit.y};
    if (size.x == 0 && size.y == 0)
        return (struct lb_point){own.x * space->pixel.x, own.y * space->pixel.y};
    const bool shapes_it = own.x > 0 && own.y > 0 && !(layer->flags & LOOKBACK_LAYER_MAP_TO_SCREEN);
    const double aspect = (shapes_it ? own.x / own.y : 1) * space->pixel.x / space->pixel.y;
    return (struct lb_point){size.x > 0 ? size.x : size.y * aspect,
                             size.y > 0 ? size.y : size.x / aspect};
}

/* How far the capture pass's filter spreads a pixel of the frame, in the clip's pixels. */
static double spread(const struct lb_picture *frame, size_t axis)
{
    return lb_picture_is_unscaled(frame) ? 0
                                         : frame->radius[axis] / fabs((double)frame->step[axis]);
}

/* Chroma is shared by 2 x 2 pixels, so the edges are even. A hair is put down to rounding. */
static struct lb_placement grow_to_hide(const struct lb_placement *box, struct lb_point margin)
{
    static const double hair = 1.0 / 256;
    struct lb_point low = box->corner, high = low;
    for (int i = 1; i < 4; i++) {
        const struct lb_point at =
            lb_box_point(box, (struct lb_point){i & 1 ? box->size.x : 0, i & 2 ? box->size.y : 0});
        low = (struct lb_point){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (struct lb_point){fmax(high.x, at.x), fmax(high.y, at.y)};
    }
    low.x = 2 * floor((low.x - margin.x + hair) / 2);
    low.y = 2 * floor((low.y - margin.y + hair) / 2);
    high.x = 2 * ceil((high.x + margin.x - hair) / 2);
    high.y = 2 * ceil((high.y + margin.y - hair) / 2);
    return (struct lb_placement){low, {high.x - low.x, high.y - low.y}, .cosine = 1};
}

struct lb_placement lb_place(const struct lb_layer *layer, struct lb_size picture,
                             const struct lb_view *view)
{
    const lookback_layer *given = &layer->given;
    const struct space space = space_of(given->unit, view);
    struct lb_placement box = {
        .corner = {space.corner.x + given->anchor[0] * space.size.x + given->x * space.unit.x,
                   space.corner.y + given->anchor[1] * space.size.y + given->y * space.unit.y},
        .size = box_size(given, picture, &space),
        .cosine = cos((double)given->rotation),
        .sine = sin((double)given->rotation),
        .bevel = given->bevel * space.unit.y,
    };
    box.corner = lb_box_point(
        &box, (struct lb_point){-given->pivot[0] * box.size.x, -given->pivot[1] * box.size.y});
    /* Between pixels, text would blur. */
    if (layer->text.size > 0 && given->rotation == 0 && given->width == 0 && given->height == 0)
        box.corner = (struct lb_point){floor(box.corner.x + 0.5), floor(box.corner.y + 0.5)};
    if (given->shape != LOOKBACK_SHAPE_REDACTION || box.size.x == 0)
        return box;
    return grow_to_hide(&box, (struct lb_point){spread(&view->frame, 0), spread(&view->frame, 1)});
}
