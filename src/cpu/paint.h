/* Does on the CPU what shaders/overlay.glsl does in the capture pass. */
#ifndef LB_PAINT_H
#define LB_PAINT_H

#include "compose/draw_list.h"

/* Blends a clip's draw list over a surface that holds the frame. The list samples no texture of the
 * host's, and its scene is held. Real-time. */
void lb_paint(const struct lb_draw_list *list, const struct lb_surface *surface);

#endif
