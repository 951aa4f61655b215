/* A scene as triangles in a view's pixels. Every back end draws these same bytes, through
 * shaders/overlay.glsl: a header, the triangles in order, and for the clip the tiles. */
#ifndef LB_DRAW_LIST_H
#define LB_DRAW_LIST_H

#include "compose/view.h"

enum { LB_CELL_BYTES = 16, LB_TILE_WIDTH = 64, LB_TILE_HEIGHT = 16 };

/* Beside lookback_texture_flags and LB_TEXTURE_VERBATIM. */
enum { LB_SAMPLE_NEAREST = 1 << 5, LB_SAMPLE_HOST = 1 << 6, LB_SHADE_LIT = 1 << 7 };

struct lb_sampling {
    /* The index of a host's texture or of a use. lb_heap_place() turns the latter into the first
     * texel's place in the heap. */
    uint32_t source;
    uint32_t width, height; /* zero if there is nothing to sample */
    uint32_t flags;
};

/* A value that changes evenly: at the first corner, and for each pixel right and down. */
struct lb_slope {
    float at[4], right[4], down[4];
};

struct lb_triangle {
    /* Within it, a x + b y + c is positive for all three. The last of each row is unused. */
    float edges[3][4];
    float corners[3][2];
    float turn[2];          /* the layer's cosine and sine */
    struct lb_slope place;  /* u and v */
    struct lb_slope color;  /* premultiplied */
    struct lb_slope normal; /* and then the ambient light */
    float crop[4];          /* the least and the greatest u and v */
    struct lb_sampling picture, normal_map;
};

struct lb_list_header {
    float lights[LOOKBACK_MAX_LIGHTS][2][4];
    /* A word for each tile and one more, from this word on: where its triangles' numbers start. */
    uint32_t tiles_at, tiles_across;
    uint32_t transfer, bottom_up;
    float size[2];
    float white;         /* scales linear light for the target */
    uint32_t touched_at; /* a word for each tile that has any: its column, and its row << 16 */
};

/* All zero is an empty one. It keeps its room, so that it soon stops allocating. */
struct lb_draw_list {
    LB_ARRAY(uint32_t) words;
    uint32_t triangle_count, touched_tiles;
    LB_ARRAY(const struct lb_texels *) uses; /* valid while the scene is held */
    uint32_t shown_textures;                 /* a bit for each of the host's that is sampled */

    uint64_t scene_revision; /* zero unless it is complete */
    struct lb_view view;
};

static inline struct lb_list_header *lb_list_header(const struct lb_draw_list *list)
{
    return (struct lb_list_header *)list->words.items;
}

static inline struct lb_triangle *lb_list_triangles(const struct lb_draw_list *list)
{
    return (struct lb_triangle *)(lb_list_header(list) + 1);
}

/* Returns LOOKBACK_SKIPPED if the list is already that scene's, in a view like this one. */
lookback_result lb_draw_list_build(struct lb_draw_list *list, const struct lb_scene *scene,
                                   const struct lb_view *view);
void lb_draw_list_free(struct lb_draw_list *list);

#endif
