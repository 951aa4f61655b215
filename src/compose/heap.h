/* Where images lie in a back end's one block of texels. The shader filters them itself, so there is
 * no texture to make or bind for an image, and adding one needs no GPU command.
 *
 * Work is numbered by serials that never go down. An image is not overwritten until the work that
 * used it has finished. */
#ifndef LB_HEAP_H
#define LB_HEAP_H

#include "compose/draw_list.h"

struct lb_heap_entry {
    uint64_t id;
    uint32_t first_row, rows;
    bool current;                    /* the latest list uses it */
    uint64_t last_use;               /* otherwise */
    const struct lb_texels *pending; /* the back end copies these in, and clears this */
};

/* All zero is an empty one. */
struct lb_heap {
    LB_ARRAY(struct lb_heap_entry) entries; /* by row */
    uint32_t rows;
    uint64_t latest_serial; /* of the work that used the latest list; the back end sets it */
};

/* Finds room for a new list's images, and puts their places into its triangles. All work before
 * `first_unfinished` has finished. Sets `*moved` if the back end needs a new block. */
lookback_result lb_heap_place(struct lb_heap *heap, struct lb_draw_list *list,
                              uint64_t first_unfinished, uint32_t most_rows, bool *moved);

/* After a failure to make the block or to fill it. */
void lb_heap_forget(struct lb_heap *heap);
void lb_heap_free(struct lb_heap *heap);

#endif
