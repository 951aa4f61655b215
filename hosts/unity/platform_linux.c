#include "unity/platform.h"

#include <dlfcn.h>
#include <signal.h>
#include <time.h>

bool platform_start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *user)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, NULL, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

void platform_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t timeout_ns)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const int64_t ns = until.tv_nsec + timeout_ns;
    until.tv_sec += ns / LOOKBACK_SECOND;
    until.tv_nsec = ns % LOOKBACK_SECOND;
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}

struct platform_gl platform_find_gl(void)
{
    static const struct {
        const char *library, *current_context, *get_proc;
    } bindings[] = {
        {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
        {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
        {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    };
    struct platform_gl gl = {0};
    for (size_t i = 0; !gl.context && i < sizeof bindings / sizeof bindings[0]; i++) {
        void *library = dlopen(bindings[i].library, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        gl.current_context = (void *(*)(void))dlsym(library, bindings[i].current_context);
        gl.get_proc = (lookback_opengl_get_proc_fn)dlsym(library, bindings[i].get_proc);
        gl.context = gl.current_context && gl.get_proc ? gl.current_context() : NULL;
        dlclose(library);
    }
    return gl;
}
