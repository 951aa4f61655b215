/* All that the plug-in needs beyond C11 and the POSIX threads that every platform has. */
#ifndef LOOKBACK_UNITY_PLATFORM_H
#define LOOKBACK_UNITY_PLATFORM_H

#include <lookback/opengl.h>

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks every signal. `name` has at most 15 bytes. */
bool platform_start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *user);

/* pthread_cond_wait() for at most this long, whatever happens to the time of day. */
void platform_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t timeout_ns);

struct platform_gl {
    void *context; /* null if the thread has none */
    lookback_opengl_get_proc_fn get_proc;
    void *(*current_context)(void);
};

/* The calling thread's OpenGL context, from whichever library Unity has loaded. */
struct platform_gl platform_find_gl(void);

#endif
