/* Rectangles and regular polygons as triangles, with their bevels. */
#ifndef LB_SHAPES_H
#define LB_SHAPES_H

#include "compose/placement.h"

typedef void lb_triangle_fn(void *user, const lookback_vertex vertices[3]);

void lb_triangulate(const lookback_layer *layer, const struct lb_placement *box,
                    lb_triangle_fn *add, void *user);

#endif
