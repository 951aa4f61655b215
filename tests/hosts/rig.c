#include "hosts/rig.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void put_programs_on_path(void)
{
    static bool done;
    if (done)
        return;
    done = true;
    char *programs = path_beside_program("");
    char *path = NULL;
    check(asprintf(&path, "%s:%s:/usr/games", programs, getenv("PATH")) > 0, "no memory");
    setenv("PATH", path, 1);
    free(path);
    free(programs);
}

static command *display_server;

/* The sound server is at first missing, and then the one that sound_server_start() puts there. */
static void keep_off_the_desktop(void)
{
    char value[PATH_MAX];
    snprintf(value, sizeof value, "unix:%s/" SOUND_SOCKET, scratch_folder());
    setenv("PULSE_SERVER", value, 1);
    snprintf(value, sizeof value, "%s/runtime/cookie", scratch_folder());
    setenv("PULSE_COOKIE", value, 1);
    unsetenv("WAYLAND_DISPLAY");
    if (!display_server)
        unsetenv("DISPLAY");
}

int rig_enter(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    put_programs_on_path();
    keep_off_the_desktop();
    char runtime[PATH_MAX];
    snprintf(runtime, sizeof runtime, "%s/runtime", scratch_folder());
    return mkdir(runtime, S_IRWXU) || setenv("XDG_RUNTIME_DIR", runtime, 1);
}

static void stop_display(void)
{
    kill(display_server->pid, SIGTERM); /* which lets it remove its socket */
    waitpid(display_server->pid, NULL, 0);
}

void need_display(void)
{
    if (display_server)
        return;
    display_server = command_start(WORDS("sh", "-c",
                                         "cd / && exec Xvfb -displayfd 1 -nolisten tcp -noreset "
                                         "-screen 0 1024x768x24 2>/dev/null"),
                                   NULL);
    atexit(stop_display);
    command_wait_for_output(display_server, "\n");
    char display[32];
    snprintf(display, sizeof display, ":%ld", strtol(display_server->out, NULL, 10));
    setenv("DISPLAY", display, 1);
}

void need_limited_driver(void)
{
    char *data = path_beside_program("../tests/hosts");
    setenv("TEST_DATA", data, 1);
    free(data);
}

command *shell_start(const char *line, const char *text)
{
    return command_start(WORDS("sh", "-c", line, "sh", text), NULL);
}

void finish(command *child, int status)
{
    command_wait(child);
    check_status(child, status);
    static const char *const alarms[] = {"Validation ", "VUID-", "SYNC-", "Sanitizer",
                                         "runtime error"};
    for (size_t i = 0; i < COUNT_OF(alarms); i++)
        check(!strstr(child->out, alarms[i]) && !strstr(child->err, alarms[i]),
              "stdout: %s\nstderr: %s", child->out, child->err);
}

command *shell(const char *line, int status)
{
    command *child = shell_start(line, NULL);
    finish(child, status);
    return child;
}

command *start_game(const char *line, const char *text)
{
    need_display();
    command *child = shell_start(line, text);
    command_wait_for_output(child, "ready");
    return child;
}

void quit_game(command *child)
{
    file_write_text("quit", "");
    finish(child, 0);
    command_free(child);
}

void check_refused(const char *line, int status, const char *message)
{
    describe_case("%s", line);
    command *child = shell(line, status);
    check_contains(child->err, message);
    check(!child->out[0], "it printed '%s'", child->out);
    command_free(child);
    forget_case();
}

const char *printed_path(command *child)
{
    check(count_occurrences(child->out, "\n") == 1, "stdout: %s\nstderr: %s", child->out,
          child->err);
    child->out[strcspn(child->out, "\n")] = '\0';
    return child->out;
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

cJSON *await_state(const char *name, const char *state)
{
    int attempts_left = 1000;
    for (;;) {
        command *child = command_run(WORDS("lookback", "status", "--json", "--name", name), NULL);
        cJSON *status = cJSON_Parse(child->out);
        bool reached = status && strcmp(text_at(status, "state"), state) == 0;
        check(reached || --attempts_left, "never %s: %s%s", state, child->out, child->err);
        command_free(child);
        if (reached)
            return status;
        cJSON_Delete(status);
        sleep_milliseconds(20);
    }
}
