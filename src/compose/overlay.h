/* An overlay publishes one scene at a time. A change makes a new scene, so a thread that draws
 * takes no lock, and never frees anything. */
#ifndef LB_OVERLAY_H
#define LB_OVERLAY_H

#include "compose/scene.h"

/* Returns its argument, which may be null. */
lookback_overlay *lb_overlay_retain(lookback_overlay *overlay);

/* The current scene, which stays as it is until it is dropped. Any thread; real-time. */
const struct lb_scene *lb_overlay_hold(lookback_overlay *overlay);
void lb_scene_drop(const struct lb_scene *scene);

/* The same for a capture. It fails while the scene may lack a redaction that the host asked for. */
lookback_result lb_overlay_hold_for_clip(lookback_overlay *overlay, const struct lb_scene **scene);

#endif
