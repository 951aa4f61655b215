#include "rig/call_watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

_Thread_local bool watching;
watched_call watched_calls[MOST_WATCHED_CALLS];
size_t watched_call_count;

static void note_call(const char *function, void *caller)
{
    if (watching && watched_call_count < MOST_WATCHED_CALLS)
        watched_calls[watched_call_count++] = (watched_call){function, caller};
}

#define NOTE_CALL() note_call(__func__, __builtin_return_address(0))
#define REPLACEMENT __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
REPLACEMENT void *malloc(size_t size)
{
    NOTE_CALL();
    return __libc_malloc(size);
}

REPLACEMENT void *calloc(size_t count, size_t size)
{
    NOTE_CALL();
    return __libc_calloc(count, size);
}

REPLACEMENT void *realloc(void *memory, size_t size)
{
    NOTE_CALL();
    return __libc_realloc(memory, size);
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t size)
{
    NOTE_CALL();
    return __libc_memalign(alignment, size);
}

REPLACEMENT int posix_memalign(void **memory, size_t alignment, size_t size)
{
    NOTE_CALL();
    *memory = __libc_memalign(alignment, size);
    return *memory ? 0 : ENOMEM;
}

REPLACEMENT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    static int (*_Atomic lock)(pthread_mutex_t *);
    if (!lock)
        lock = (int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_lock");
    NOTE_CALL();
    return lock(mutex);
}

REPLACEMENT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    static int (*_Atomic wait)(pthread_cond_t *, pthread_mutex_t *);
    if (!wait)
        wait = (int (*)(pthread_cond_t *, pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_cond_wait");
    NOTE_CALL();
    return wait(condition, mutex);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void start_watching(void)
{
    watched_call_count = 0;
    watching = true;
}
