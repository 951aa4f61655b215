#include "cli/arguments.h"
#include "cli/report.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_OPTIONS = 24,
    FORM_WIDTH = 19,      /* of an option in the help */
    FIRST_LONG_CODE = 256 /* getopt_long()'s code for an option is its letter, or this + index */
};

struct option_table {
    struct cli_option options[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
};

static void add_options(struct option_table *table, const struct cli_option *option)
{
    for (; option && option->name; option++) {
        assert(table->count < MAX_OPTIONS);
        table->options[table->count] = *option;
        table->long_options[table->count] = (struct option){
            .name = option->name,
            .has_arg = option->value ? required_argument : no_argument,
            .val = option->letter ? option->letter : FIRST_LONG_CODE + table->count,
        };
        table->count++;
        if (option->letter) {
            char *end = table->letters + strlen(table->letters);
            end[0] = option->letter;
            end[1] = option->value ? ':' : '\0';
        }
    }
}

static void add_video_options(struct option_table *table, lookback_options *video)
{
    const struct cli_option options[] = {
        {"size", "WxH", parse_clip_size, video,
         "the clip's size (default: the source's, within 1920x1080)"},
        {"fps", "N", parse_fps, &video->fps, "frames a second (default: 30)"},
        {"bitrate", "RATE", parse_bitrate, &video->video_bitrate,
         "such as 2500k or 2.5M (default: by size and rate)"},
        ENCODER_OPTION(&video->encoder),
        {0},
    };
    add_options(table, options);
}

static const struct cli_option *find_option(const struct option_table *table, int code)
{
    for (int i = 0; i < table->count; i++) {
        if (table->long_options[i].val == code)
            return &table->options[i];
    }
    return NULL;
}

static void print_help(const char *command, const struct cli_syntax *syntax,
                       const struct option_table *table)
{
    printf("Usage: lookback %s %s\n\n%s\n\nOptions:\n", command, syntax->synopsis,
           syntax->description);
    for (int i = 0; i < table->count; i++) {
        const struct cli_option *option = &table->options[i];
        char letter[8] = "";
        if (option->letter)
            snprintf(letter, sizeof letter, "-%c, ", option->letter);
        char form[64];
        snprintf(form, sizeof form, "%s--%s %s", letter, option->name,
                 option->value ? option->value : "");
        bool own_line = strlen(form) > FORM_WIDTH;
        if (own_line)
            printf("  %s\n", form);
        printf("  %-*s %s\n", FORM_WIDTH, own_line ? "" : form, option->help);
    }
}

/* Explains getopt_long()'s ':' or '?'. */
static int report_bad_option(const struct cli_syntax *syntax, const struct option_table *table,
                             char **argv)
{
    const struct cli_option *option = find_option(table, optopt);
    if (option && option->value)
        return report_usage("--%s needs a value: --%s %s", option->name, option->name,
                            option->value);
    if (option)
        return report_usage("--%s takes no value", option->name);
    const char letter[] = {'-', (char)optopt, '\0'};
    return report_usage(
        "unknown or ambiguous option '%s'; 'lookback %s --help' lists the options%s",
        optopt ? letter : argv[optind - 1], argv[0],
        syntax->operand_is_text ? ". Put -- before text that starts with a dash" : "");
}

static int store_value(const struct option_table *table, const struct cli_option *option,
                       const char *text)
{
    /* In "--dir --save-on-exit" the value was forgotten; it is not a folder's name. */
    if (text && strncmp(text, "--", 2) == 0) {
        bool forgotten = !text[2];
        for (int i = 0; i < table->count; i++)
            forgotten |= strcmp(text + 2, table->options[i].name) == 0;
        if (forgotten)
            return report_usage("--%s needs a value before '%s': --%s %s", option->name, text,
                                option->name, option->value);
    }
    const char *cure = option->parse(text, option->target);
    return cure ? report_usage("--%s '%s': %s", option->name, text, cure) : EXIT_SUCCESS;
}

static int check_operands(const char *command, const struct cli_syntax *syntax, char **operands)
{
    if (syntax->operand && !operands[0])
        return report_usage("%s is missing: lookback %s %s", syntax->operand, command,
                            syntax->synopsis);
    const char *extra = syntax->operand ? operands[1] : operands[0];
    if (extra && !syntax->operand_is_command && !syntax->operand_is_text)
        return report_usage("unexpected argument '%s': lookback %s %s", extra, command,
                            syntax->synopsis);
    return EXIT_SUCCESS;
}

char **parse_arguments(const struct cli_syntax *syntax, int argc, char **argv)
{
    /* '+' stops at the first operand, and ':' leaves the messages to us. */
    struct option_table table = {0};
    snprintf(table.letters, sizeof table.letters, "%s:", syntax->operand_is_command ? "+" : "");
    add_options(&table, syntax->options);
    if (syntax->video)
        add_video_options(&table, syntax->video);
    add_options(&table, (const struct cli_option[]){
                            {.name = "help", .help = "print this help", .letter = 'h'}, {0}});

    int code;
    while ((code = getopt_long(argc, argv, table.letters, table.long_options, NULL)) != -1) {
        if (code == 'h') {
            print_help(argv[0], syntax, &table);
            exit(EXIT_SUCCESS);
        }
        const struct cli_option *option = find_option(&table, code);
        if (!option)
            exit(report_bad_option(syntax, &table, argv));
        if (store_value(&table, option, optarg) != EXIT_SUCCESS)
            exit(EXIT_USAGE);
    }

    if (check_operands(argv[0], syntax, argv + optind) != EXIT_SUCCESS)
        exit(EXIT_USAGE);
    lookback_result result = syntax->video ? lookback_check_options(syntax->video) : LOOKBACK_OK;
    if (result < 0)
        exit(report_result(result));
    return argv + optind;
}
