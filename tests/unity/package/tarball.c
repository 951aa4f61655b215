/* The installable package, unpacked outside the checkout. It is put together from this build's
 * libraries, which link the system's FFmpeg; or else it is $LOOKBACK_TEST_UNITY_PACKAGE, a tarball
 * from `make unity`, with its own. */
#include "install/rig.h"
#include "support/clip_checks.h"

#include <stdlib.h>
#include <string.h>

#define PACKAGE "'my project/package'"
#define LIBRARIES PACKAGE "/Plugins/Linux/x86_64"
#define PLAYER_LIBRARIES "'my game/Game_Data/Plugins'"

static bool is_bundled(void)
{
    return getenv("LOOKBACK_TEST_UNITY_PACKAGE") != NULL;
}

static void unpack(void)
{
    if (!file_exists("/etc/debian_version") && !getenv("CI")) {
        print_message("The Unity package is built on Debian or Ubuntu.\n");
        skip();
    }
    if (is_bundled())
        succeed("mkdir 'out put'; cp \"$LOOKBACK_TEST_UNITY_PACKAGE\" 'out put'\n"
                "cp -R \"$(dirname \"$LOOKBACK_TEST_UNITY_PACKAGE\")/package\" 'out put'");
    else
        succeed("umask 077; cmake --install \"$BUILD\" --component unity --strip --prefix native\n"
                "\"$SOURCE/scripts/unity-package\" 'out put' native");
    succeed("mkdir 'my project'\n"
            "tar -xf 'out put/dev.lookback.unity-" VERSION ".tgz' -C 'my project'");
}

static void check_importer(const char *library, const char *expected)
{
    setenv("LIBRARY", library, 1);
    check_prints("yq -c '.PluginImporter | [.isPreloaded, .defineConstraints,\n"
                 "  (.platformData[] | select(.second.enabled == 1)\n"
                 "   | [.first[], .second.settings.CPU, .second.settings.OS // empty])]' " LIBRARIES
                 "/\"$LIBRARY.meta\"",
                 expected);
}

static void check_needs(void)
{
    /* A player's machine need not have speexdsp, Vulkan, OpenGL or a folder of the builder's. */
    check_prints("readelf -d " LIBRARIES "/libLookbackUnity.so |\n"
                 "    grep -E 'NEEDED' | grep -vE '\\[(lib[cm]\\.so|ld-linux)' || true",
                 "");
    check_prints("readelf -d " LIBRARIES "/*.so | grep PATH || true", "");
    /* The README names the newest version of glibc that the plug-in asks for. */
    succeed("glibc=$(objdump -T " LIBRARIES "/libLookbackUnity.so |\n"
            "        sed -n 's/.*GLIBC_2\\.\\([0-9]*\\).*/\\1/p' | sort -n | tail -n 1)\n"
            "grep -xF \"| libLookbackUnity.so | 2.$glibc | none |\" " PACKAGE "/README.md");
    if (is_bundled()) {
        succeed("grep -xE '. lookback-avcodec.so . [0-9.]+ . libstdc...so.6( libgcc_s.so.1)? "
                ".' " PACKAGE "/README.md");
        check_prints("nm -D --defined-only -j " LIBRARIES "/lookback-avcodec.so",
                     "lookback_module\n");
        check_prints("grep -acE 'enable-(gpl|nonfree)' " LIBRARIES "/lookback-avcodec.so || true",
                     "0\n");
    } else {
        succeed("grep -E '^. lookback-avcodec.so .* libavcodec.so.[0-9]+' " PACKAGE "/README.md");
    }
}

static void check_notices(void)
{
    check_prints("sed -n 's/^## //p' " PACKAGE "/'Third Party Notices.md'",
                 is_bundled() ? "Bitstream Vera\nFFmpeg\nOpenH264\nnv-codec-headers\nspeexdsp\n"
                                "stb\nxxhash\n"
                              : "Bitstream Vera\nspeexdsp\nstb\nxxhash\n");
    succeed("cd " PACKAGE "; cmp LICENSE.md \"$SOURCE/LICENSE\"\n"
            "for holder in 'Jean-Marc Valin' 'Yann Collet' 'Sean Barrett' 'Bitstream, Inc'; do\n"
            "    grep -q \"$holder\" 'Third Party Notices.md'\n"
            "done");
}

static void check_release_branch(void)
{
    succeed("export GIT_CONFIG_GLOBAL=$PWD/gitconfig\n"
            "printf '*.so\\n*~\\n' >ignored\n"
            "git config --global core.excludesFile \"$PWD/ignored\"\n"
            "git config --global user.name Tester; git config --global user.email t@example.com\n"
            "git init -qb main repository; cd repository\n"
            "touch work; git add work; git commit -qm Work; echo staged >work; git add work\n"
            "\"$SOURCE/scripts/unity-release\" '../out put/package'\n"
            "git clone -q . ../colleague; cd ../colleague\n"
            "\"$SOURCE/scripts/unity-release\" '../out put/package'\n"
            "git clone -qb unity-release . ../clone; diff -r -x .git ../clone ../" PACKAGE);
    check_prints("git -C repository status --short; git -C clone rev-list --count HEAD",
                 "M  work\n2\n");
}

static void the_tarball_is_whole(void **state)
{
    (void)state;
    unpack();
    check_prints("tar -tvf out*/*.tgz | awk '$1 !~ /^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--)$/ ||\n"
                 "                            $2 != \"0/0\" || $6 !~ /^package\\//'",
                 "");
    succeed("diff -r 'out put/package' " PACKAGE "; ls " PACKAGE
            "/Documentation~/unity-installing.md");
    succeed("\"$SOURCE/tests/unity/package/assets\" " PACKAGE " " VERSION " >&2");

#define PLATFORMS                                                                                  \
    "[\"!LOOKBACK_DISABLE\"],[\"Editor\",\"x86_64\",\"Linux\"],[\"Linux64\",\"x86_64\"]]\n"
    check_importer("libLookbackUnity.so", "[1," PLATFORMS);
    check_importer("lookback-avcodec.so", "[0," PLATFORMS);
    check_needs();
    check_notices();
    check_release_branch();
}

/* Returns what the player printed. */
static command *play(const char *renderer, int status)
{
    describe_case("%s", renderer);
    command *child =
        shell_start("rm -f clip.mp4 loaded.*; export LD_DEBUG=files LD_DEBUG_OUTPUT=loaded\n"
                    "exec unity-package-player " PLAYER_LIBRARIES
                    "/libLookbackUnity.so \"$1\" clip.mp4 ${ENCODERS-}",
                    renderer);
    finish(child, status);
    return child;
}

static void check_clip(bool with_sound)
{
    clip *decoded = clip_decode("clip.mp4", 0);
    check_plays_everywhere(decoded);
    check_size(decoded, 192, 108);
    check(decoded->frame_count >= 45, "it has %zu frames", decoded->frame_count);
    check_corners(clip_last_frame(decoded), frame_area(clip_last_frame(decoded)));
    for (size_t i = 0; i < decoded->frame_count; i++)
        check_near(decoded->frames[i].barcode - decoded->frames[0].barcode,
                   decoded->frames[i].time * 30, 0.01);
    double beep;
    assert_int_equal(clip_find_beeps(decoded, &beep, 1), with_sound);
    clip_free(decoded);
}

/* Unity copies the libraries, and nothing else of the package, into one folder of the player. */
static void build_player(void)
{
    unpack();
    succeed("mkdir -p " PLAYER_LIBRARIES "; cp " LIBRARIES "/*.so " PLAYER_LIBRARIES "\n"
            "rm -rf 'my project' 'out put' native");
}

static void a_player_records_picture_and_sound(void **state)
{
    (void)state;
    build_player();
    static const char *const renderers[] = {"opengl", "vulkan"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        command_free(play(renderers[i], 0));
        check_clip(true);
        succeed("grep -qF \"calling init: $PWD/my game/Game_Data/Plugins/lookback-avcodec.so\" "
                "loaded.*");
        check_prints("grep -qE 'file=lib(avcodec|openh264)' loaded.* && echo system || echo own",
                     is_bundled() ? "own\n" : "system\n");
    }
}

static void without_ffmpeg_a_player_says_so_and_records_what_it_can(void **state)
{
    (void)state;
    build_player();
    /* The module is made to ask for a release of FFmpeg that no machine has. */
    succeed(is_bundled() ? "rm " PLAYER_LIBRARIES "/lookback-avcodec.so"
                         : "LC_ALL=C sed -i "
                           "'s/libavcodec\\.so\\.[0-9][0-9]/libavcodec.so.00/g' " PLAYER_LIBRARIES
                           "/lookback-avcodec.so");
    const char *missing = is_bundled() ? "lookback-avcodec.so is not in"
                                       : "libavcodec.so.00: cannot open shared object file";

    /* On a real GPU it is chosen by itself, but lavapipe has it only by name. */
    setenv("ENCODERS", "x264,openh264,vulkan-h264", 1);
    command *child = play("vulkan", 0);
    unsetenv("ENCODERS");
    check_contains(child->out, "encoder: vulkan-h264\n");
    const char *warning = strstr(child->out, "Sound cannot be encoded, so clips are silent");
    check(warning, "no warning in %s", child->out);
    check_contains(warning, missing);
    check_clip(false);
    command_free(child);

    child = play("opengl", 1);
    const char *error = strstr(child->out, "console 0: ");
    check(error, "no error in %s", child->out);
    check_contains(error, missing);
    assert_false(file_exists("clip.mp4"));
    command_free(child);
}

static void mistakes_are_refused_and_remove_nothing(void **state)
{
    (void)state;
    succeed("mkdir -p out/package native/Plugins/Amiga; touch out/package/mine\n"
            "echo library >native/Plugins/Amiga/Lookback.library");
    check_refused("\"$SOURCE/scripts/unity-package\" out absent", 2, "'absent' has neither");
    check_refused("\"$SOURCE/scripts/unity-package\" out native", 2, "is not Lookback's package");
    assert_true(file_exists("out/package/mine"));
    check_refused("\"$SOURCE/scripts/unity-package\" new native", 1,
                  "No importer is known for Plugins/Amiga/Lookback.library");
    assert_int_equal(folder_count("new", "*"), 0);
    check_refused("\"$SOURCE/scripts/unity-release\" out/package", 2, "Run `make unity` first");
    check_refused("\"$SOURCE/scripts/unity-ffmpeg\" 'a b'", 2, "cannot be built in");
    check_refused("make -C \"$SOURCE\" -s unity BUILD=\"$PWD\" UNITY_FFMPEG=yes", 2,
                  "UNITY_FFMPEG must be bundled or system");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        install_test(the_tarball_is_whole),
        install_test(a_player_records_picture_and_sound),
        install_test(without_ffmpeg_a_player_says_so_and_records_what_it_can),
        install_test(mistakes_are_refused_and_remove_nothing),
    };
    return run_test_program(argc, argv, tests);
}
