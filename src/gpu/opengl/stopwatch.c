#include "gpu/opengl/stopwatch.h"

/* The first runs are all timed, since a driver may compile during one. */
enum { FIRST_RUNS = 8, RUNS_PER_TIMING = 16 };

static void read_stamps(struct lb_gl_stopwatch *stopwatch, struct lb_gl_state *state)
{
    const struct lb_gl *gl = state->gl;
    /* The answers would go into that buffer. */
    if (gl->has.query_buffers && lb_gl_integer(gl, GL_QUERY_BUFFER_BINDING))
        lb_gl_bind_buffer(state, GL_QUERY_BUFFER, 0);
    GLuint64 known = GL_FALSE, start = 0, stop = 0;
    gl->GetQueryObjectui64v(stopwatch->stamps[1], GL_QUERY_RESULT_AVAILABLE, &known);
    if (!known)
        return;
    gl->GetQueryObjectui64v(stopwatch->stamps[0], GL_QUERY_RESULT, &start);
    gl->GetQueryObjectui64v(stopwatch->stamps[1], GL_QUERY_RESULT, &stop);
    stopwatch->latest_ns = stop > start ? (int64_t)(stop - start) : 0;
    stopwatch->stopped = false;
}

int64_t lb_gl_stopwatch_collect(struct lb_gl_stopwatch *stopwatch, struct lb_gl_state *state)
{
    if (stopwatch->stopped)
        read_stamps(stopwatch, state);
    if (stopwatch->stopped)
        return 0;
    const uint64_t runs = stopwatch->runs - stopwatch->runs_collected;
    stopwatch->runs_collected = stopwatch->runs;
    return (int64_t)runs * stopwatch->latest_ns;
}

int64_t lb_gl_stopwatch_start(struct lb_gl_stopwatch *stopwatch, struct lb_gl_state *state)
{
    const struct lb_gl *gl = state->gl;
    stopwatch->started = false;
    if (gl->es || (stopwatch->runs >= FIRST_RUNS && stopwatch->runs % RUNS_PER_TIMING))
        return 0;
    const int64_t collected_ns = lb_gl_stopwatch_collect(stopwatch, state);
    if (!stopwatch->stamps[0])
        gl->GenQueries(2, stopwatch->stamps);
    stopwatch->started = !stopwatch->stopped;
    if (stopwatch->started)
        gl->QueryCounter(stopwatch->stamps[0], GL_TIMESTAMP);
    return collected_ns;
}

void lb_gl_stopwatch_stop(struct lb_gl_stopwatch *stopwatch, const struct lb_gl *gl)
{
    stopwatch->runs++;
    if (stopwatch->started) {
        gl->QueryCounter(stopwatch->stamps[1], GL_TIMESTAMP);
        stopwatch->stopped = true;
    }
}

void lb_gl_stopwatch_destroy(struct lb_gl_stopwatch *stopwatch, const struct lb_gl *gl)
{
    gl->DeleteQueries(2, stopwatch->stamps);
}
