/* A command's options. One table gives both getopt_long() and --help. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/values.h"

#include <lookback/lookback.h>
#include <stdbool.h>

struct cli_option {
    const char *name;  /* without its dashes */
    const char *value; /* the value's name in the help; null for a flag */
    value_parser *parse;
    void *target;
    const char *help;
    char letter; /* the short form, if it has one */
};

/* An entry for a table of options, whose target is a const char *. */
// clang-format off
#define ENCODER_OPTION(target) \
    {"encoder", "NAME", parse_text, target, \
     "from 'lookback encoders' (default: the first that works)"}
// clang-format on

struct cli_syntax {
    const char *synopsis; /* what follows "lookback COMMAND" in the help */
    const char *description;
    const struct cli_option *options; /* ends with a null name; may be null */
    /* If not null, the command takes --size, --fps, --bitrate and --encoder, which are stored here
     * and checked with the rest of the struct. */
    lookback_options *video;
    /* The name of the one operand that the command needs, such as "INPUT"; null if it takes none.
     */
    const char *operand;
    /* The operand is a command line: it ends our options, and takes all that follows. */
    bool operand_is_command;
    /* The operand may come as several words. */
    bool operand_is_text;
};

/* Parses the command line of the command named in argv[0], and returns its operands, ending with
 * null. It exits after --help, and with EXIT_USAGE after a mistake, so call it before acquiring
 * anything. */
char **parse_arguments(const struct cli_syntax *syntax, int argc, char **argv);

#endif
