/* The brief notice, in the bottom left corner of the main window, of how a save ended: what it
 * looks like, and when it shows. The layer and the hook draw it. */
#ifndef AGENT_TOAST_H
#define AGENT_TOAST_H

#include "session/size.h"

#include <lookback/overlay.h>

/* Reads the environment, on a thread of the game's, before anything else here is called. */
void toast_init(void);
bool toast_is_enabled(void);

/* Replaces any toast that is showing. The first call sets the text. Control thread only. */
void toast_post(bool saved);

/* ---- For a present; none of these waits or allocates. ---- */

/* Whether there is one to show. The rest may be called only once there has been. */
bool toast_is_due(int64_t now_ns);

/* How much of the corner of such a window it covers. */
struct size toast_corner(struct size window);

/* Starts the toast's time if it has not shown yet, and returns its overlay, which is never freed.
 * That draws in the same corner of any target. */
lookback_overlay *toast_show(struct size window, int64_t now_ns);

/* Has the worker call `prepare` soon. */
void toast_ask_worker(void (*prepare)(void));

/* Has the worker print why there is no toast. */
void toast_give_up(const char *reason);

/* ---- For the worker ---- */

void toast_tend(void);

#endif
