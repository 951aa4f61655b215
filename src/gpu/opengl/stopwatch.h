/* The GPU's time over a pass that runs again and again. Time stamps cost the host's thread, so one
 * run in sixteen is timed, and stands for the others. They may fall within a timer query of the
 * host's. On OpenGL ES it does nothing. */
#ifndef LB_GL_STOPWATCH_H
#define LB_GL_STOPWATCH_H

#include "gpu/opengl/state.h"

/* All zero is one that has not been used. */
struct lb_gl_stopwatch {
    GLuint stamps[2];
    bool started, stopped;
    uint64_t runs, runs_collected;
    int64_t latest_ns;
};

/* The time of the runs since the last collection, as far as it is known. It never waits. */
int64_t lb_gl_stopwatch_collect(struct lb_gl_stopwatch *stopwatch, struct lb_gl_state *state);
/* Now and then it collects first, and returns that. */
int64_t lb_gl_stopwatch_start(struct lb_gl_stopwatch *stopwatch, struct lb_gl_state *state);
void lb_gl_stopwatch_stop(struct lb_gl_stopwatch *stopwatch, const struct lb_gl *gl);
void lb_gl_stopwatch_destroy(struct lb_gl_stopwatch *stopwatch, const struct lb_gl *gl);

#endif
