/* Which triangles touch each tile of the clip, so that the capture pass can draw them itself. */
#ifndef LB_TILES_H
#define LB_TILES_H

#include "compose/draw_list.h"

/* Appends the tiles to a list that has all its triangles. */
lookback_result lb_add_tiles(struct lb_draw_list *list, struct lb_size size);

#endif
