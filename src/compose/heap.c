#include "compose/heap.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* 256 KiB, which holds a watermark and a few lines of text. */
enum { FEWEST_ROWS = 32 };

static struct lb_heap_entry *find(const struct lb_heap *heap, uint64_t id)
{
    for (size_t i = 0; i < heap->entries.count; i++)
        if (heap->entries.items[i].id == id)
            return &heap->entries.items[i];
    return NULL;
}

/* Into the first gap that is large enough. The array has room. */
static bool insert(struct lb_heap *heap, const struct lb_texels *texels)
{
    struct lb_heap_entry *entries = heap->entries.items;
    size_t at = 0;
    uint32_t row = 0;
    for (; at < heap->entries.count && entries[at].first_row - row < texels->rows; at++)
        row = entries[at].first_row + entries[at].rows;
    if (heap->rows - row < texels->rows)
        return false;
    memmove(entries + at + 1, entries + at, (heap->entries.count++ - at) * sizeof *entries);
    entries[at] = (struct lb_heap_entry){texels->id, row, texels->rows, true, 0, texels};
    return true;
}

static bool insert_missing(struct lb_heap *heap, const struct lb_draw_list *list)
{
    for (size_t i = 0; i < list->uses.count; i++)
        if (!find(heap, list->uses.items[i]->id) && !insert(heap, list->uses.items[i]))
            return false;
    return true;
}

static void mark_current(struct lb_heap *heap, const struct lb_draw_list *list)
{
    for (size_t i = 0; i < heap->entries.count; i++) {
        struct lb_heap_entry *entry = &heap->entries.items[i];
        if (entry->current)
            entry->last_use = heap->latest_serial;
        entry->current = false;
    }
    for (size_t i = 0; i < list->uses.count; i++) {
        struct lb_heap_entry *entry = find(heap, list->uses.items[i]->id);
        if (entry)
            entry->current = true;
    }
}

/* Returns the rows of images that are not current, but may still be read. */
static uint32_t evict(struct lb_heap *heap, uint64_t first_unfinished)
{
    size_t kept = 0;
    uint32_t busy_rows = 0;
    for (size_t i = 0; i < heap->entries.count; i++) {
        const struct lb_heap_entry entry = heap->entries.items[i];
        if (entry.current || entry.last_use >= first_unfinished) {
            heap->entries.items[kept++] = entry;
            busy_rows += entry.current ? 0 : entry.rows;
        }
    }
    heap->entries.count = kept;
    return busy_rows;
}

static lookback_result start_again(struct lb_heap *heap, const struct lb_draw_list *list,
                                   uint32_t busy_rows, uint32_t most_rows)
{
    uint64_t needed = 0;
    for (size_t i = 0; i < list->uses.count; i++)
        needed += list->uses.items[i]->rows;
    const uint64_t wanted = LB_MAX((needed + busy_rows) * 3 / 2, LB_MAX(heap->rows, FEWEST_ROWS));
    lb_heap_forget(heap);
    if (needed > most_rows)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The overlay's images are too large together: this device shows up to %u "
                       "million of their pixels at once.",
                       most_rows * LB_TEXEL_ROW / 1000000);
    heap->rows = (uint32_t)LB_MIN(wanted, most_rows);
    insert_missing(heap, list);
    return LOOKBACK_OK;
}

/* Neighbouring triangles mostly share an image, so the last one found is remembered. */
struct finding {
    uint32_t use, place;
};

static void point(const struct lb_heap *heap, const struct lb_draw_list *list,
                  struct lb_sampling *sampling, struct finding *last)
{
    if (!sampling->width || sampling->flags & LB_SAMPLE_HOST)
        return;
    if (sampling->source != last->use)
        *last = (struct finding){sampling->source,
                                 find(heap, list->uses.items[sampling->source]->id)->first_row *
                                     LB_TEXEL_ROW};
    sampling->source = last->place;
}

static void point_triangles(const struct lb_heap *heap, const struct lb_draw_list *list)
{
    struct finding picture = {UINT32_MAX}, normal_map = picture;
    for (size_t i = 0; i < list->triangle_count; i++) {
        point(heap, list, &lb_list_triangles(list)[i].picture, &picture);
        point(heap, list, &lb_list_triangles(list)[i].normal_map, &normal_map);
    }
}

lookback_result lb_heap_place(struct lb_heap *heap, struct lb_draw_list *list,
                              uint64_t first_unfinished, uint32_t most_rows, bool *moved)
{
    if (!LB_RESERVE(&heap->entries, heap->entries.count + list->uses.count))
        return LB_OUT_OF_MEMORY();
    mark_current(heap, list);
    *moved = false;
    if (!heap->rows || !insert_missing(heap, list)) {
        const uint32_t busy_rows = evict(heap, first_unfinished);
        *moved = !heap->rows || !insert_missing(heap, list);
        if (*moved)
            LB_TRY(start_again(heap, list, busy_rows, most_rows));
    }
    point_triangles(heap, list);
    return LOOKBACK_OK;
}

void lb_heap_forget(struct lb_heap *heap)
{
    heap->entries.count = heap->rows = 0;
}

void lb_heap_free(struct lb_heap *heap)
{
    free(heap->entries.items);
}
