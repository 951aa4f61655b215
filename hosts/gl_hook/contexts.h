/* The hook's records of the contexts that have swapped. Any thread. */
#ifndef GL_HOOK_CONTEXTS_H
#define GL_HOOK_CONTEXTS_H

#include "agent/gpu.h"
#include "gl_hook/surfaces.h"

#include <pthread.h>

struct context {
    struct gpu gpu; /* first, so that one is the other */
    enum binding binding;
    void *display, *handle;
    struct context *next;
    struct source *retired; /* guarded by the lock in sources.c */

    pthread_mutex_t in_use;      /* guards the rest; only its destroyer can be kept waiting */
    char obstacle[PROBLEM_SIZE]; /* why it cannot be captured; or empty */
    struct surfaces surfaces;
    struct gl_toast *toast; /* from its first toast on */
};

/* Finds or makes the record of the current context, and locks it. Null if the game has destroyed
 * the context, which then lasts only until it is no longer current, or if there is no memory. */
struct context *context_acquire(enum binding binding, void *display, void *handle);
void context_release(struct context *context);

/* Removes a record, once no swap is using it, for context_free(). A null `handle` takes any of the
 * display's. Null if there is none. */
struct context *context_take(enum binding binding, void *display, void *handle);
void context_free(struct context *context);

/* A driver may give a new context the handle of a destroyed one. */
void context_note_creation(enum binding binding, void *handle);

#endif
