/* Unity caches OpenGL's state, so a plug-in must leave all of it as it was. */
#ifndef TESTS_UNITY_HOST_OPENGL_STATE_H
#define TESTS_UNITY_HOST_OPENGL_STATE_H

#include <stdbool.h>

/* In a new render context. */
void opengl_state_start(bool es);
/* Sets what a renderer may have left in the middle of a frame, or clears it for the host. */
void opengl_state_set_busy(bool busy);

/* Around a call of the plug-in. */
void opengl_state_remember(void);
void opengl_state_check(void);

#endif
