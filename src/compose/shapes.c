#include "compose/shapes.h"

#include <math.h>

#define WHOLE_TURN 6.283185307179586
#define SINE_OF_45 0.70710678F

/* Clockwise, in pixels from the box's corner. Side N runs from corner N to the next. */
struct outline {
    uint32_t sides;
    struct lb_point size;
    struct lb_point outer[LOOKBACK_MAX_POLYGON_SIDES], inner[LOOKBACK_MAX_POLYGON_SIDES];
    struct lb_point normals[LOOKBACK_MAX_POLYGON_SIDES];
};

static struct lb_point corner_share(const lookback_layer *layer, uint32_t index)
{
    if (layer->shape != LOOKBACK_SHAPE_POLYGON)
        return (struct lb_point){index == 1 || index == 2, index >= 2};
    const double angle = WHOLE_TURN * index / layer->sides;
    return (struct lb_point){0.5 + 0.5 * sin(angle), 0.5 - 0.5 * cos(angle)};
}

/* Moves each side inwards, but no further than the centre, and mitres the corners. */
static void inset(struct outline *outline, double bevel)
{
    for (uint32_t i = 0; i < outline->sides; i++) {
        const struct lb_point from = outline->outer[i],
                              to = outline->outer[(i + 1) % outline->sides];
        const double length = hypot(to.x - from.x, to.y - from.y);
        const struct lb_point normal = {(to.y - from.y) / length, (from.x - to.x) / length};
        outline->normals[i] = normal;
        bevel = fmin(bevel, (from.x - outline->size.x / 2) * normal.x +
                                (from.y - outline->size.y / 2) * normal.y);
    }
    for (uint32_t i = 0; i < outline->sides; i++) {
        const struct lb_point after = outline->normals[i];
        const struct lb_point before = outline->normals[(i ? i : outline->sides) - 1];
        const double depth = bevel / fmax(1 + before.x * after.x + before.y * after.y, 1e-9);
        outline->inner[i].x -= depth * (before.x + after.x);
        outline->inner[i].y -= depth * (before.y + after.y);
    }
}

static lookback_vertex vertex_at(const struct outline *outline, struct lb_point at,
                                 const struct lb_point *slope)
{
    const float x = (float)(at.x / outline->size.x), y = (float)(at.y / outline->size.y);
    lookback_vertex vertex = {x, y, x, y, {1, 1, 1, 1}, {0, 0, 1}};
    if (slope) {
        vertex.normal[0] = (float)slope->x * SINE_OF_45;
        vertex.normal[1] = (float)slope->y * SINE_OF_45;
        vertex.normal[2] = SINE_OF_45;
    }
    return vertex;
}

void lb_triangulate(const lookback_layer *layer, const struct lb_placement *box,
                    lb_triangle_fn *add, void *user)
{
    if (box->size.x < 1e-6 || box->size.y < 1e-6)
        return;
    struct outline outline = {layer->sides, box->size};
    for (uint32_t i = 0; i < outline.sides; i++) {
        const struct lb_point share = corner_share(layer, i);
        outline.outer[i] = outline.inner[i] =
            (struct lb_point){share.x * box->size.x, share.y * box->size.y};
    }
    if (box->bevel > 0)
        inset(&outline, box->bevel);

    const struct lb_point *outer = outline.outer, *inner = outline.inner;
    for (uint32_t i = 0; i < outline.sides; i++) {
        const uint32_t next = (i + 1) % outline.sides;
        if (i > 0 && next > 0)
            add(user, (lookback_vertex[]){vertex_at(&outline, inner[0], NULL),
                                          vertex_at(&outline, inner[i], NULL),
                                          vertex_at(&outline, inner[next], NULL)});
        if (box->bevel > 0) {
            const struct lb_point *slope = &outline.normals[i];
            const lookback_vertex strip[] = {
                vertex_at(&outline, outer[i], slope), vertex_at(&outline, outer[next], slope),
                vertex_at(&outline, inner[i], slope), vertex_at(&outline, inner[next], slope)};
            add(user, strip);
            add(user, strip + 1);
        }
    }
}
