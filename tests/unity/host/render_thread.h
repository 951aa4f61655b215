/* The render thread, and the main thread's queue of work for it. */
#ifndef TESTS_UNITY_HOST_RENDER_THREAD_H
#define TESTS_UNITY_HOST_RENDER_THREAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void (*task_fn)(void *argument);

bool render_thread_start(void);
/* Runs what is queued first. */
void render_thread_stop(void);

/* The task is given a copy of `size` bytes. Returns its number. */
uint64_t render_thread_post(task_fn run, const void *argument, size_t size);
/* Runs the task after all the others, with `argument` itself, and waits for it. */
void render_thread_call(task_fn run, void *argument);
/* Waits until that task has run, unless the thread is held. */
void render_thread_pace(uint64_t number);

#endif
