/* The `lookback` program: finds the command and runs it. */
#include "cli/commands.h"
#include "cli/errands.h"
#include "cli/report.h"

#include <errno.h>
#include <lookback/lookback.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run a game, and keep its last seconds"},
    {"save", command_save, "save a clip of a running game"},
    {"mark", command_mark, "start a chapter in a running game's clips"},
    {"status", command_status, "show what is being recorded"},
    {"recover", command_recover, "make a clip from a ring file, as after a crash"},
    {"demo", command_demo, "record a small Vulkan scene with sound, overlays and effects"},
    {"encode", command_encode, "turn raw RGBA frames into a clip, through the GPU"},
    {"encoders", command_encoders, "list the video encoders, and say which work here"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void print_help(FILE *out)
{
    fputs("Usage: lookback COMMAND [OPTIONS]\n\n"
          "Keeps the last seconds of a game, and saves them as MP4.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'lookback COMMAND --help' lists a command's options.\n"
          "'lookback --version' prints the version.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    }
    return report_usage("there is no %s '%s'; 'lookback --help' lists the commands",
                        argv[0][0] == '-' ? "option" : "command", argv[0]);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("lookback %s\n", lookback_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        if (argc > 2)
            return run_command(2, (char *[]){argv[2], "--help", NULL});
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    return run_command(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    errands_init();
    int status = dispatch(argc, argv);
    errands_finish();
    /* A script that reads a clip's path must not take a lost one for success. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS)
        return report_failure("cannot write to standard output: %s", strerror(errno));
    return status;
}
