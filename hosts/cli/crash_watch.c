#include "cli/crash_watch.h"
#include "cli/ending.h"
#include "cli/footage.h"
#include "cli/report.h"
#include "cli/toast.h"

#include <stdio.h>
#include <string.h>

/* The time that a wrapper gets to end too, and so to tell how its game ended. */
#define WRAPPER_PATIENCE_NS LOOKBACK_SECOND
/* A game that lives on for longer than this was not ended by the request to quit. */
#define QUITTING_NS (10 * LOOKBACK_SECOND)

/* A process that has ended. */
struct death {
    struct death *next;
    int64_t noticed_ns;
    int status; /* known only for our own children */
    enum { UNJUDGED, SETTLED, SAVE_FAILED } state;
    char folder[];
};

/* Adds one if there is none. Null when out of memory. */
static struct death *death_of(struct crash_watch *watch, const struct process *process)
{
    for (struct death *death = watch->deaths; death; death = death->next) {
        if (strcmp(death->folder, process->folder) == 0)
            return death;
    }
    size_t folder_size = strlen(process->folder) + 1;
    struct death *death = malloc(sizeof *death + folder_size);
    if (!death)
        return NULL;
    *death = (struct death){watch->deaths, lookback_now(), STATUS_UNKNOWN, UNJUDGED};
    memcpy(death->folder, process->folder, folder_size);
    watch->deaths = death;
    return death;
}

struct child_exit {
    struct crash_watch *watch;
    pid_t pid;
    int status;
    bool presented;
};

static void match_child(void *user, const struct process *process)
{
    struct child_exit *child = user;
    if (process->pid != child->pid)
        return;
    child->presented = true;
    struct death *death = death_of(child->watch, process);
    if (death)
        death->status = child->status;
}

bool crash_watch_note_exit(struct crash_watch *watch, pid_t pid, int status)
{
    struct child_exit child = {watch, pid, status, false};
    process_each(watch->session_folder, match_child, &child);
    return child.presented;
}

void crash_watch_note_signal(struct crash_watch *watch, int number)
{
    if (signal_asks_to_quit(number))
        watch->asked_to_quit_ns = lookback_now();
}

static bool save_crash(const struct crash_watch *watch, const struct process *process, int status)
{
    int number = crash_signal_of(status);
    if (number)
        report_note("%s died of SIG%s; saving its last seconds", process->program,
                    sigabbrev_np(number));
    else
        report_note("%s ended abruptly; saving its last seconds", process->program);
    bool saved = footage_save(watch->settings, process->ring_path, (lookback_save_options){0}) ==
                 EXIT_SUCCESS;
    fflush(stdout);
    toast_announce(watch->session_folder, saved);
    return saved;
}

static void judge(const struct crash_watch *watch, const struct process *process,
                  struct death *death, int wrapper_status)
{
    bool own_status = death->status != STATUS_UNKNOWN;
    const struct ending ending = {
        .status = own_status ? death->status : wrapper_status,
        .own_status = own_status,
        .ring_closed = process->ring.state == LOOKBACK_RING_CLOSED,
        .asked_to_quit =
            watch->asked_to_quit_ns && death->noticed_ns - watch->asked_to_quit_ns < QUITTING_NS,
    };
    bool crashed = ending_is_crash(&ending);
    death->state = crashed && !save_crash(watch, process, ending.status) ? SAVE_FAILED : SETTLED;
    if (death->state == SETTLED)
        process_settle(process, crashed);
}

/* Null unless the process has ended with footage, and has not been judged. */
static struct death *open_case(struct crash_watch *watch, const struct process *process)
{
    struct death *death =
        !process->running && process->ring.bytes ? death_of(watch, process) : NULL;
    return death && death->state == UNJUDGED ? death : NULL;
}

static void judge_if_due(void *user, const struct process *process)
{
    struct death *death = open_case(user, process);
    if (death && (death->status != STATUS_UNKNOWN ||
                  lookback_now() - death->noticed_ns >= WRAPPER_PATIENCE_NS))
        judge(user, process, death, STATUS_UNKNOWN);
}

void crash_watch_tend(struct crash_watch *watch)
{
    process_each(watch->session_folder, judge_if_due, watch);
}

struct last_round {
    struct crash_watch *watch;
    const char *last_game; /* its folder */
    int command_status;
};

/* A wrapper's status speaks only of the last game that it ran. */
static void judge_at_last(void *user, const struct process *process)
{
    const struct last_round *round = user;
    struct death *death = open_case(round->watch, process);
    if (death)
        judge(round->watch, process, death,
              strcmp(process->folder, round->last_game) == 0 ? round->command_status
                                                             : STATUS_UNKNOWN);
}

void crash_watch_judge_all(struct crash_watch *watch, int command_status)
{
    struct survey survey;
    process_survey(watch->session_folder, &survey);
    process_each(watch->session_folder, judge_at_last,
                 &(struct last_round){watch, survey.chosen.folder, command_status});
}

bool crash_watch_finish(struct crash_watch *watch)
{
    bool saved_all = true;
    while (watch->deaths) {
        struct death *death = watch->deaths;
        watch->deaths = death->next;
        saved_all &= death->state != SAVE_FAILED;
        free(death);
    }
    return saved_all;
}
