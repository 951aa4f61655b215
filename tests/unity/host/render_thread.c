#include "render_thread.h"

#include "host.h"
#include "journal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct task {
    struct task *next;
    task_fn run;
    void *argument;
    max_align_t copy[];
} task;

static pthread_t thread;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static task *oldest, *newest;
static uint64_t posted, done;
static bool is_held, is_ending;

static void *run_tasks(void *unused)
{
    pthread_setname_np(pthread_self(), "render");
    pthread_mutex_lock(&lock);
    while (!is_ending) {
        task *next = is_held ? NULL : oldest;
        if (!next) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        oldest = next->next;
        pthread_mutex_unlock(&lock);
        next->run(next->argument);
        free(next);
        pthread_mutex_lock(&lock);
        done++;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

static void set_flag(bool *flag, bool value)
{
    pthread_mutex_lock(&lock);
    *flag = value;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

bool render_thread_start(void)
{
    is_held = is_ending = false;
    return require(pthread_create(&thread, NULL, run_tasks, NULL) == 0,
                   "the render thread does not start");
}

void render_thread_stop(void)
{
    unity_host_wait();
    set_flag(&is_ending, true);
    pthread_join(thread, NULL);
}

static uint64_t enqueue(task *added)
{
    pthread_mutex_lock(&lock);
    *(oldest ? &newest->next : &oldest) = added;
    newest = added;
    const uint64_t number = ++posted;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return number;
}

uint64_t render_thread_post(task_fn run, const void *argument, size_t size)
{
    task *added = host_allocate(sizeof *added + size);
    added->run = run;
    added->argument = size ? memcpy(added->copy, argument, size) : NULL;
    return enqueue(added);
}

void render_thread_call(task_fn run, void *argument)
{
    task *added = host_allocate(sizeof *added);
    added->run = run;
    added->argument = argument;
    enqueue(added);
    unity_host_wait();
}

void render_thread_pace(uint64_t number)
{
    pthread_mutex_lock(&lock);
    while (done < number && !is_held)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void unity_host_wait(void)
{
    set_flag(&is_held, false);
    render_thread_pace(posted);
}

void unity_host_hold(int32_t held)
{
    set_flag(&is_held, held);
}
