#include "compose/tiles.h"

#include "base/error.h"
#include "base/numbers.h"

#include <math.h>
#include <string.h>

/* Bounds the time of the render thread and of the GPU. It is 120 layers over all of 1080p. */
enum { MOST_ENTRIES = 1 << 18, MOST_VISITS = 16 * MOST_ENTRIES };

struct range {
    uint32_t first, last;
};

static struct range tiles_on_axis(const struct lb_triangle *triangle, size_t axis, uint32_t pixels)
{
    const float(*corners)[2] = triangle->corners, last = (float)pixels - 1;
    const float low = fminf(fminf(corners[0][axis], corners[1][axis]), corners[2][axis]);
    const float high = fmaxf(fmaxf(corners[0][axis], corners[1][axis]), corners[2][axis]);
    const uint32_t side = axis ? LB_TILE_HEIGHT : LB_TILE_WIDTH;
    return (struct range){(uint32_t)LB_CLAMP(low, 0, last) / side,
                          (uint32_t)LB_CLAMP(high, 0, last) / side};
}

/* A tile reaches half a pixel beyond its pixels' centres, which covers any rounding. */
static bool touches(const struct lb_triangle *triangle, uint32_t column, uint32_t row)
{
    for (size_t i = 0; i < 3; i++) {
        const float *edge = triangle->edges[i];
        const double x = (column + (edge[0] > 0)) * LB_TILE_WIDTH;
        const double y = (row + (edge[1] > 0)) * LB_TILE_HEIGHT;
        if (edge[0] * x + edge[1] * y + edge[2] <= 0)
            return false;
    }
    return true;
}

/* Steps each touched tile's word: up to count, or down to put the triangle's number in place. The
 * last triangle goes first, so that they end in order. Returns false if it is too much work. */
static bool visit(const struct lb_draw_list *list, struct lb_size size, bool placing)
{
    const struct lb_list_header *header = lb_list_header(list);
    uint32_t *words = list->words.items, *tiles = words + header->tiles_at;
    size_t visits = 0;
    for (uint32_t number = list->triangle_count; number-- > 0;) {
        const struct lb_triangle *triangle = &lb_list_triangles(list)[number];
        const struct range columns = tiles_on_axis(triangle, 0, size.width);
        const struct range rows = tiles_on_axis(triangle, 1, size.height);
        visits += (size_t)(columns.last - columns.first + 1) * (rows.last - rows.first + 1);
        if (visits > MOST_VISITS)
            return false;
        for (uint32_t row = rows.first; row <= rows.last; row++) {
            for (uint32_t column = columns.first; column <= columns.last; column++) {
                uint32_t *tile = &tiles[row * header->tiles_across + column];
                if (!touches(triangle, column, row))
                    continue;
                if (placing)
                    words[--*tile] = number;
                else
                    ++*tile;
            }
        }
    }
    return true;
}

/* The list has room. */
static void list_touched_tiles(struct lb_draw_list *list, uint32_t count)
{
    struct lb_list_header *header = lb_list_header(list);
    const uint32_t *tiles = list->words.items + header->tiles_at, across = header->tiles_across;
    header->touched_at = (uint32_t)list->words.count;
    for (uint32_t i = 0; i < count; i++)
        if (tiles[i] < tiles[i + 1])
            list->words.items[list->words.count++] = i % across | i / across << 16;
    list->touched_tiles = (uint32_t)list->words.count - header->touched_at;
}

lookback_result lb_add_tiles(struct lb_draw_list *list, struct lb_size size)
{
    const uint32_t across = (size.width + LB_TILE_WIDTH - 1) / LB_TILE_WIDTH;
    const uint32_t count = across * ((size.height + LB_TILE_HEIGHT - 1) / LB_TILE_HEIGHT) + 1;
    const uint32_t tiles_at = (uint32_t)list->words.count;
    if (!LB_RESERVE(&list->words, tiles_at + count))
        return LB_OUT_OF_MEMORY();
    lb_list_header(list)->tiles_at = tiles_at;
    lb_list_header(list)->tiles_across = across;
    uint32_t *tiles = list->words.items + tiles_at, end = tiles_at + count;
    memset(tiles, 0, count * sizeof *tiles);
    const bool counted = visit(list, size, false);
    for (uint32_t i = 0; i < count; i++)
        tiles[i] = end += tiles[i];
    if (!counted || end - tiles_at - count > MOST_ENTRIES)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The overlay covers the clip too many times over; use fewer large layers.");

    enum { CELL_WORDS = LB_CELL_BYTES / sizeof *tiles };
    if (!LB_RESERVE(&list->words, end + count + CELL_WORDS))
        return LB_OUT_OF_MEMORY();
    list->words.count = end;
    visit(list, size, true);
    list_touched_tiles(list, count - 1);
    while (list->words.count % CELL_WORDS)
        list->words.items[list->words.count++] = 0;
    return LOOKBACK_OK;
}
