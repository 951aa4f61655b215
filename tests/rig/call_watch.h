/* Replaces glibc's functions that allocate, lock or wait, to see who calls them. Compile
 * call_watch.c into the program. It cannot be used with a sanitizer. */
#ifndef TESTS_RIG_CALL_WATCH_H
#define TESTS_RIG_CALL_WATCH_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_WATCHED_CALLS = 4096 };

typedef struct watched_call {
    const char *function;
    void *caller;
} watched_call;

/* One thread at a time is watched, until it clears this. */
extern _Thread_local bool watching;
extern watched_call watched_calls[MOST_WATCHED_CALLS];
extern size_t watched_call_count;

/* Forgets earlier calls, and watches this thread. */
void start_watching(void);

#endif
