/* The installed manual page and completions agree with the command's own help. */
#include "install/rig.h"

#include <stdlib.h>

#define FOR_EACH_COMMAND "for name in $(lookback --help | awk '/^  [a-z]/ { print $1 }'); do\n"
#define COMPLETE "\"$SOURCE/tests/install/complete\" $KIND \"$TREE\" "

static void the_manual_page_holds_all_the_help(void **state)
{
    (void)state;
    install_tree();
    succeed("mandoc -T lint -W error \"$TREE/share/man/man1/lookback.1\"\n"
            "mandoc -T ascii -O width=900 \"$TREE/share/man/man1/lookback.1\" |\n"
            "    sed 's/.\\x08//g' | tr -s ' \\n' ' ' >page\n"
            "grep -qiF \"$(lookback --version)\" page\n" FOR_EACH_COMMAND
            "  text=$(lookback $name --help | sed 's/^Usage: //; /^Options:/d; /-h, --help/d' |\n"
            "         tr -s ' \\n' ' ')\n"
            "  grep -qF \" $name $text\" page || { echo \"it lacks: $text\"; exit 1; }\n"
            "done");
}

static void check_completion(const char *kind)
{
    install_tree();
    setenv("KIND", kind, 1);
    succeed("set --\n" FOR_EACH_COMMAND "  set -- \"$@\" \"lookback $name --\"\n"
            "  lookback $name --help | sed -n 's/^  \\(-., \\)\\?\\(--[a-z-]*\\).*/\\2/p' |\n"
            "      LC_ALL=C sort | xargs\n"
            "done >expected\n"
            "grep -q -e --save-on-exit expected\n" COMPLETE "\"$@\" | diff expected -");

    succeed("mkdir zz-folder programs; touch zz-file\n"
            "install \"$(command -v env)\" programs/zz-game");
    check_prints("PATH=$PWD/programs:$PATH " COMPLETE "'lookback enc' 'lookback run --dir zz-' "
                 "'lookback run --dir=zz-' 'lookback save -o zz-' 'lookback recover zz-' "
                 "'lookback save --last zz-' 'lookback run --tag a=b -- zz-g' "
                 "'lookback run --seconds 5 zz-g' 'lookback run -- zz-game --sav' "
                 "'lookback run --tag a=b zz-game zz-fi' 'lookback run --audio ' "
                 "'lookback encode --overlay zz-'",
                 "encode encoders\nzz-folder\nzz-folder\nzz-file zz-folder\nzz-file zz-folder\n"
                 "\nzz-game\nzz-game\n\nzz-file\ndesktop game none\nzz-file zz-folder\n");
}

static void bash_completes(void **state)
{
    (void)state;
    check_completion("bash");
}

static void zsh_completes(void **state)
{
    (void)state;
    check_completion("zsh");
}

static void fish_completes(void **state)
{
    (void)state;
    check_completion("fish");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        install_test(the_manual_page_holds_all_the_help),
        install_test(bash_completes),
        install_test(zsh_completes),
        install_test(fish_completes),
    };
    return run_test_program(argc, argv, tests);
}
