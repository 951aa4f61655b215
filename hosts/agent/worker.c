#include "agent/worker.h"
#include "agent/control_server.h"
#include "agent/own_cjson.h"
#include "agent/own_ffmpeg.h"
#include "agent/problem.h"
#include "agent/recording.h"
#include "agent/sound_receiver.h"
#include "agent/toast.h"
#include "session/process.h"
#include "session/settings.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define TEND_INTERVAL_NS (250 * LOOKBACK_MILLISECOND)
/* After this the game exits anyway, and the ring keeps all that had been encoded. */
#define EXIT_TIMEOUT_NS (5 * LOOKBACK_SECOND)

static pthread_t thread;
static char session_folder[PATH_MAX];
static sem_t wake;
static atomic_bool started;
static atomic_bool exiting;
static atomic_bool lost_to_fork;
static atomic_int process_lock = -1; /* held until the process ends */

static struct timespec deadline_after(clockid_t clock, int64_t delay_ns)
{
    struct timespec now;
    clock_gettime(clock, &now);
    int64_t nanoseconds = now.tv_nsec + delay_ns;
    return (struct timespec){now.tv_sec + nanoseconds / LOOKBACK_SECOND,
                             nanoseconds % LOOKBACK_SECOND};
}

/* exit() may come from a signal handler that interrupted a present, so this takes no lock. */
static void finish_at_exit(void)
{
    if (lost_to_fork || atomic_exchange(&exiting, true))
        return;
    sem_post(&wake);
    struct timespec deadline = deadline_after(CLOCK_REALTIME, EXIT_TIMEOUT_NS);
    pthread_timedjoin_np(thread, NULL, &deadline);
}

/* The child must not keep the session waiting for it, or look like the game. */
static void disown_in_child(void)
{
    lost_to_fork = true;
    control_server_disown();
    sound_receiver_disown();
    int lock = atomic_exchange(&process_lock, -1);
    if (lock >= 0)
        close(lock);
}

static void record_until_exit(const struct assignment *assignment)
{
    const char *folder = assignment->process_folder;
    bool handler_renewed = false;
    sound_receiver_start(session_folder);
    while (!exiting) {
        toast_tend();
        bool progressed = recording_tend(assignment);
        problem_publish(folder, progressed);
        /* Handlers run newest first. The encoder's libraries and the driver's shader compiler have
         * added theirs by now, and ours must stop using them before those run. */
        if (progressed && !handler_renewed)
            handler_renewed = atexit(finish_at_exit) == 0;

        struct timespec deadline = deadline_after(CLOCK_MONOTONIC, TEND_INTERVAL_NS);
        sem_clockwait(&wake, CLOCK_MONOTONIC, &deadline);
        while (sem_trywait(&wake) == 0) /* one round serves them all */
            continue;
    }
    sound_receiver_stop();
    recording_close();
    problem_publish(folder, false);
}

static void *work(void *unused)
{
    pthread_setname_np(pthread_self(), "lookback-agent");
    TEMP_FAILURE_RETRY(sem_wait(&wake));
    if (exiting && !problem_exists())
        return unused;

    if (own_cjson_clashes()) {
        print_once("cannot record",
                   "it exports an older cJSON, which would replace part of Lookback's");
        return unused;
    }

    struct assignment assignment = {.session_folder = session_folder};
    if (settings_read(session_folder, &assignment.settings))
        process_lock = process_register(session_folder, assignment.process_folder);
    if (process_lock >= 0) {
        process_prune(session_folder);
        control_server_start(assignment.process_folder);
        own_ffmpeg_avoid();
        record_until_exit(&assignment);
        control_server_stop();
    } else {
        print_once("cannot record", errno == ENOENT ? "'lookback run' has ended, or its folder is "
                                                      "hidden from this process"
                                                    : strerror(errno));
    }
    settings_free(&assignment.settings);
    return unused;
}

/* The game's signals are not for our threads, nor for the library's, which inherit this mask. */
static int create_thread(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    int error = pthread_create(&thread, NULL, work, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

static void start(void)
{
    const char *folder = secure_getenv(SESSION_VARIABLE);
    if (!folder) {
        print_once("cannot record", SESSION_VARIABLE " is not set; start it with 'lookback run'");
        return;
    }
    snprintf(session_folder, sizeof session_folder, "%s", folder);
    toast_init();
    sem_init(&wake, 0, 0);
    int error = pthread_atfork(NULL, NULL, disown_in_child);
    if (!error)
        error = create_thread();
    if (error) {
        print_once("cannot start a thread to record", strerror(error));
        return;
    }
    atexit(finish_at_exit);
    at_quick_exit(finish_at_exit);
    started = true;
}

bool worker_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return started && !lost_to_fork;
}

void worker_wake(void)
{
    sem_post(&wake);
}

bool worker_is_lost_to_fork(void)
{
    return lost_to_fork;
}
