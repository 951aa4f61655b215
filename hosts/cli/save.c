/* `lookback save`: writes a clip of a game that `lookback run` started. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/footage.h"
#include "cli/output.h"
#include "cli/post_roll.h"
#include "cli/record_files.h"
#include "cli/report.h"
#include "cli/sessions.h"
#include "cli/sound/chime.h"
#include "cli/toast.h"
#include "session/folder.h"

static int check_path(const struct session *session, const char *path)
{
    int status = check_output(path);
    char absolute[PATH_MAX];
    if (status == EXIT_SUCCESS && !session->abandoned && resolve_output(path, absolute) &&
        record_files_include(session, absolute))
        return report_failure("'%s' is recording to '%s'; give another -o", session->settings.name,
                              path);
    return status;
}

/* Frees an abandoned session whose newest footage has been saved whole. */
static void remove_saved(const struct session *session)
{
    const struct survey *survey = &session->survey;
    if (survey->awaiting_rescue == process_awaits_rescue(&survey->chosen)) {
        folder_remove(session->folder);
        return;
    }
    folder_remove(survey->chosen.folder);
    report_note("'%s' also holds an earlier crash; repeat 'lookback save' for it",
                session->settings.name);
}

static int save_session(const struct session *session, const lookback_save_options *options)
{
    const struct survey *survey = &session->survey;
    if (!survey->has_footage) {
        footage_explain_absence(session->folder, survey, false);
        return EXIT_FAILURE;
    }
    int status = options->path ? check_path(session, options->path) : EXIT_SUCCESS;
    if (status != EXIT_SUCCESS)
        return status;
    if (survey->troubled.running)
        report_note("the clip may end early, because %s is not being recorded: %s",
                    survey->troubled.program, survey->troubled.problem);

    status = options->next_ns
                 ? post_roll_save(session, *options)
                 : footage_save(&session->settings, survey->chosen.ring_path, *options);
    bool saved_all = status == EXIT_SUCCESS && !options->last_ns && !options->max_bytes;
    if (session->abandoned && saved_all)
        remove_saved(session);
    return status;
}

int command_save(int argc, char **argv)
{
    const char *name = NULL;
    lookback_save_options options = {0};
    bool chime = false;
    const struct cli_syntax syntax = {
        .synopsis = "[OPTIONS]",
        .description = "Saves the footage of a game that 'lookback run' started, and prints the\n"
                       "clip's path. The game is not disturbed, and may be hung or stopped.",
        .options =
            (const struct cli_option[]){
                {"name", "ID", parse_session_name, &name, "the game, if several are running"},
                {"last", "SECONDS", parse_duration, &options.last_ns,
                 "how far back the clip starts (default: all the footage)"},
                {"next", "SECONDS", parse_duration, &options.next_ns,
                 "wait, and include this much of what follows"},
                {"max-size", "SIZE", parse_byte_size, &options.max_bytes,
                 "keep the newest part that fits, such as 10M or 8MiB"},
                {"output", "FILE", parse_path, &options.path,
                 "the clip (default: a new file in the game's --dir)", 'o'},
                {"chime", NULL, parse_flag, &chime,
                 "play a sound for success or failure; for a key binding"},
                {0},
            },
    };
    parse_arguments(&syntax, argc, argv);

    struct session *session = NULL;
    int status = sessions_find_one(name, &session) ? save_session(session, &options) : EXIT_FAILURE;
    if (session)
        toast_announce(session->folder, status == EXIT_SUCCESS);
    sessions_free(session);
    if (chime)
        chime_play(status == EXIT_SUCCESS);
    return status;
}
