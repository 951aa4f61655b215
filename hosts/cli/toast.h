#ifndef CLI_TOAST_H
#define CLI_TOAST_H

#include <stdbool.h>

/* Has the session's games show how a save ended. It does not wait for their answer, since they may
 * be hung, and a failure only loses the toast. */
void toast_announce(const char *session_folder, bool saved);

#endif
