/* What a host of shaders/planes.glsl and tiles.glsl must know of them, on any graphics API. */
#ifndef LB_GPU_PLANES_H
#define LB_GPU_PLANES_H

#include "base/numbers.h"
#include "compose/draw_list.h"

/* The workgroups that cover `size` pixels of the surface. */
static inline struct lb_size lb_planes_groups(const struct lb_surface *surface, struct lb_size size)
{
    /* The pixels that one workgroup makes; twice as wide for I420. */
    enum { GROUP_WIDTH = 64 * 4, GROUP_HEIGHT = 2 * 2 };
    const uint32_t width = surface->pitches[2] ? 2 * GROUP_WIDTH : GROUP_WIDTH;
    return (struct lb_size){(size.width + width - 1) / width,
                            (size.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT};
}

static inline struct lb_size lb_tiles_groups(const struct lb_draw_list *list)
{
    return (struct lb_size){LB_TILE_HEIGHT / 2, list->touched_tiles};
}

static inline uint64_t lb_planes_bytes_written(const struct lb_surface *surface)
{
    return lb_align_up(surface->width, 4) * surface->height * 3 / 2;
}

#endif
