/* `lookback run`: starts a game with the agent in it, and looks after its session. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/errands.h"
#include "cli/footage.h"
#include "cli/hotkey.h"
#include "cli/injection.h"
#include "cli/layer_options.h"
#include "cli/on_save.h"
#include "cli/output.h"
#include "cli/record_files.h"
#include "cli/report.h"
#include "cli/sessions.h"
#include "cli/sound/capture.h"
#include "cli/sound/owner.h"
#include "cli/steam.h"
#include "cli/supervisor.h"
#include "cli/tags.h"
#include "cli/unreachable.h"
#include "session/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_HOTKEY "F9"
#define DEFAULT_RING_NS (30 * LOOKBACK_SECOND)

/* The options that only this process needs. */
struct wishes {
    char **command;
    bool save_on_exit, save_on_failure, no_toast;
    struct layer_options drawing;
    enum sound_choice sound;
    struct hotkey hotkey;
};

/* Like `mkdir -p`. */
static bool make_folders(const char *path)
{
    char partial[PATH_MAX];
    if (!path_join(partial, path, ""))
        return false;
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, ACCESSPERMS) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

/* Really writes there, so that the user learns of a bad folder now and not after the bug. The
 * path is made absolute because `lookback save` runs elsewhere. */
static bool prepare_clip_folder(const char *path, char absolute[PATH_MAX])
{
    char probe[PATH_MAX];
    int file = -1;
    if (make_folders(path) && realpath(path, absolute) &&
        path_join(probe, absolute, ".lookback-XXXXXX"))
        file = mkstemp(probe);
    if (file < 0) {
        report_failure("cannot write clips in '%s': %s; give another --dir", path, strerror(errno));
        return false;
    }
    unlink(probe);
    close(file);
    return true;
}

/* Returns false if there is footage that the user asked for and has not got. */
static bool conclude(const struct settings *settings, const char *folder, bool save_on_exit)
{
    struct survey survey;
    process_survey(folder, &survey);
    if (!survey.has_footage)
        footage_explain_absence(folder, &survey, true);
    else if (survey.troubled.problem[0] && !survey.troubled.problem_shown)
        report_note("%s was not recorded to its end: %s", survey.troubled.program,
                    survey.troubled.problem);
    if (settings->record)
        record_files_report(folder, settings->record);
    return !save_on_exit || !survey.has_footage || survey.chosen.saved ||
           footage_save(settings, survey.chosen.ring_path, (lookback_save_options){0}) ==
               EXIT_SUCCESS;
}

/* A process of its own, so that no save, chime or command holds up the next press. */
static void save_for_hotkey(void *settings)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "--name=%s", ((const struct settings *)settings)->name);
    errand_start(
        &(struct errand){.program = "/proc/self/exe",
                         .arguments = (char *[]){"lookback", "save", "--chime", name, NULL},
                         .prints_results = true});
}

/* The environment must be complete, since this starts threads. */
static bool run_command(struct supervisor *supervisor, const struct wishes *wishes,
                        struct crash_watch *watch, struct settings *settings)
{
    struct hotkey_watch *hotkey = hotkey_watch_start(&wishes->hotkey, save_for_hotkey, settings);
    struct sound_capture *sound = sound_capture_start(wishes->sound, watch->session_folder);
    bool started = supervisor_run(supervisor, wishes->command, watch);
    sound_capture_stop(sound);
    hotkey_watch_stop(hotkey);
    return started;
}

/* Returns false if the session holds footage that is wanted and could not be saved. */
static bool supervise(struct supervisor *supervisor, const struct wishes *wishes,
                      const char *folder)
{
    if (!layer_options_store(&wishes->drawing, folder)) {
        supervisor->exit_status = EXIT_FAILURE;
        return true;
    }
    /* Read back, because the session may have chosen the name. */
    struct settings settings;
    if (setenv(SESSION_VARIABLE, folder, 1) != 0 || setenv(OWNER_VARIABLE, folder, 1) != 0 ||
        (wishes->no_toast && setenv(NO_TOAST_VARIABLE, "1", 1) != 0) ||
        !steam_share_folder(folder) || !settings_read(folder, &settings)) {
        supervisor->exit_status = report_failure("cannot use '%s': %s", folder, strerror(errno));
        return true;
    }
    if (settings.record && access(settings.record, F_OK) == 0)
        report_note("'%s' will be replaced once there is footage to record", settings.record);

    unreachable_inspect(folder, wishes->command[0]);
    struct crash_watch watch = {.session_folder = folder, .settings = &settings};
    bool saved = true;
    if (run_command(supervisor, wishes, &watch, &settings)) {
        bool wanted = wishes->save_on_exit ||
                      (wishes->save_on_failure && supervisor->exit_status != EXIT_SUCCESS);
        saved = crash_watch_finish(&watch);
        saved &= conclude(&settings, folder, wanted && saved);
    }
    if (!saved)
        report_note("the footage is kept; save it elsewhere with 'lookback save -o FILE'");
    settings_free(&settings);
    return saved;
}

static int run_session(const struct settings *settings, const struct wishes *wishes)
{
    struct supervisor supervisor;
    supervisor_init(&supervisor);
    char folder[PATH_MAX];
    char game[PATH_MAX];
    int lock = session_create(settings, steam_find_game(wishes->command, game), folder);
    if (lock < 0)
        return EXIT_FAILURE;
    bool keep = !supervise(&supervisor, wishes, folder);

    /* A game that is no descendant of ours may still be recording here. */
    struct survey survey;
    process_survey(folder, &survey);
    if (!keep && !survey.any_running)
        folder_remove(folder);
    close(lock);
    return supervisor.exit_status;
}

/* The game's processes make overlays of their own, so this one only shows that they can. */
static int check_layers(struct settings *settings, struct layer_options *drawing)
{
    const struct size clip = {settings->options.width, settings->options.height};
    lookback_overlay *overlay = NULL;
    const int status = layer_options_load(drawing, clip, &overlay);
    lookback_overlay_release(overlay);
    settings->layers = drawing->layers;
    return status;
}

/* Checks the paths as the user gave them, and runs the session with absolute ones. */
static int check_and_run(struct settings settings, const struct wishes *wishes)
{
    char clip_folder[PATH_MAX];
    if (!prepare_clip_folder(settings.directory, clip_folder))
        return EXIT_FAILURE;
    settings.directory = clip_folder;

    char record_path[PATH_MAX];
    if (settings.record) {
        int status = check_output(settings.record);
        if (status != EXIT_SUCCESS)
            return status;
        if (!resolve_output(settings.record, record_path))
            return report_failure("cannot write '%s': %s", settings.record, strerror(errno));
        settings.record = record_path;
    }
    if (!injection_prepare() || !footage_rescue_abandoned())
        return EXIT_FAILURE;
    return run_session(&settings, wishes);
}

/* With a standard stream closed, a message could otherwise land in a server's socket. The game
 * still finds it closed. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
}

int command_run(int argc, char **argv)
{
    struct settings settings = {
        .directory = ".",
        .options = {.struct_size = sizeof settings.options, .ring_ns = DEFAULT_RING_NS},
    };
    struct wishes wishes = {.sound = SOUND_OF_GAME};
    /* With no desktop, nobody misses a key that they did not ask for. */
    if (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY"))
        parse_hotkey(DEFAULT_HOTKEY, &wishes.hotkey);
    const struct cli_syntax syntax = {
        .synopsis = "[OPTIONS] -- COMMAND...",
        .description =
            "Runs a game, or a script that starts one, and keeps its last seconds\n"
            "and its sound. The hotkey, 'lookback save' or a crash saves them as a clip.\n"
            "Exits with the game's status.",
        .options =
            (const struct cli_option[]){
                {"name", "ID", parse_session_name, &settings.name,
                 "names the game and its clips (default: the command's name)"},
                {"seconds", "N", parse_ring_length, &settings.options.ring_ns,
                 "how much footage to keep (default: 30)"},
                {"dir", "DIR", parse_path, &settings.directory,
                 "the folder for clips (default: the current one)"},
                {"audio", "game|desktop|none", parse_sound_choice, &wishes.sound,
                 "whose sound to record (default: game)"},
                {"hotkey", "KEY", parse_hotkey, &wishes.hotkey,
                 "saves a clip on X11; such as ctrl+F12, or none (default: " DEFAULT_HOTKEY ")"},
                {"on-save", "COMMAND", parse_on_save, &settings.on_save,
                 "run this, without a shell, with each clip's path added"},
                {"save-on-exit", NULL, parse_flag, &wishes.save_on_exit,
                 "save a clip when the game ends, and print its path"},
                {"save-on-failure", NULL, parse_flag, &wishes.save_on_failure,
                 "save a clip if the exit status is not 0, and print its path"},
                {"record", "FILE", parse_path, &settings.record,
                 "also record everything to this file"},
                {"tag", "KEY=VALUE", parse_tag, &settings.tags,
                 "add metadata to the clips, such as build=1234; may be repeated"},
                LAYER_OPTIONS(&wishes.drawing),
                {"no-toast", NULL, parse_flag, &wishes.no_toast,
                 "do not show in the game's window that a clip was saved"},
                {0},
            },
        .video = &settings.options,
        .operand = "COMMAND",
        .operand_is_command = true,
    };
    wishes.command = parse_arguments(&syntax, argc, argv);
    if (wishes.sound == SOUND_NONE)
        settings.options.flags |= LOOKBACK_NO_AUDIO;

    occupy_closed_streams();
    int status = check_layers(&settings, &wishes.drawing);
    if (status == EXIT_SUCCESS)
        status = check_and_run(settings, &wishes);
    cJSON_Delete(settings.on_save);
    cJSON_Delete(settings.tags);
    return status;
}
