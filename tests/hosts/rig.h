/* Running `lookback` as a user does, with sessions and a display that are the test's own. */
#ifndef TESTS_HOSTS_RIG_H
#define TESTS_HOSTS_RIG_H

#include "support/command.h"
#include "support/json.h"
#include "support/scratch.h"

/* An entry for a table of tests: a scratch folder, with XDG_RUNTIME_DIR set to its "runtime", and
 * the build's programs first on PATH. The desktop's display and sound server are out of reach. */
#define rig_test(test) cmocka_unit_test_setup_teardown(test, rig_enter, scratch_leave)
int rig_enter(void **state);

#define SESSIONS "runtime/lookback"
#define SOUND_SOCKET "runtime/sound" /* PULSE_SERVER; see sound_rig.h */

/* Starts Xvfb until the program exits, and sets DISPLAY. */
void need_display(void);

/* After this call, LIMITED_DRIVER before a command gives it limited_driver.c. */
void need_limited_driver(void);
#define LIMITED_DRIVER                                                                             \
    "XDG_DATA_DIRS=$TEST_DATA:/usr/share "                                                         \
    "VK_INSTANCE_LAYERS=VK_LAYER_LOOKBACK_limited_driver:$VK_INSTANCE_LAYERS "

/* Shell command lines, in which "$1" is `text`. The shell becomes the last command if that starts
 * with exec. */
command *shell_start(const char *line, const char *text);

/* Waits for the end, and checks the status and that the validation layer said nothing. */
void finish(command *child, int status);

/* Runs the line and finishes it. The result is for command_free(). */
command *shell(const char *line, int status);

/* Steps of fixture-game: its footage so far is in the ring when it says "ready". */
#define READY " flush say=ready "

/* Like shell_start() with a display, and waits until the game says "ready". */
command *start_game(const char *line, const char *text);

/* Creates the file "quit", finishes the game with status 0 and frees it. */
void quit_game(command *child);

/* Runs the line, which must print `message` on stderr and nothing on stdout. */
void check_refused(const char *line, int status, const char *message);

/* The clip's path that a command has printed as its only output; owned by the command. */
const char *printed_path(command *child);

size_t count_occurrences(const char *text, const char *part);

/* Repeats `lookback status --json` until the named game is in this state. For cJSON_Delete(). */
cJSON *await_state(const char *name, const char *state);

#endif
