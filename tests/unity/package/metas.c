/* The package as it is in the repository, and scripts/unity-meta. */
#include "install/rig.h"

#include <stdlib.h>

#define ASSETS "\"$SOURCE/tests/unity/package/assets\" "
#define UNITY_META "\"$SOURCE/scripts/unity-meta\" "
#define COPY "'my package' "

static void copy_package(void)
{
    succeed("cp -R \"$SOURCE/unity\" " COPY);
}

static void the_package_has_no_fault(void **state)
{
    (void)state;
    succeed(ASSETS "\"$SOURCE/unity\" " VERSION " >&2");
    copy_package();
    check_prints(UNITY_META COPY, "");
    check_prints("find " COPY "-name Plugins -o -type f -size +0 ! -exec grep -qI . {} \\; -print",
                 "");
}

static void missing_files_are_made_and_orphans_removed(void **state)
{
    (void)state;
    copy_package();
    succeed("cd " COPY "; mkdir -p 'Runtime/New $(things)' Runtime/Empty Notes~\n"
            "cd 'Runtime/New $(things)'; touch ./-A.cs É.shader B.hlsl C.prefab .hidden D.cs~\n"
            "cd ../..; touch Notes~/E.md Gone.cs.meta Runtime/Empty.meta; cp -R . ../twin");
    check_prints(UNITY_META COPY, "removed Gone.cs.meta\n"
                                  "removed Runtime/Empty.meta\n"
                                  "created Runtime/New $(things).meta\n"
                                  "created Runtime/New $(things)/-A.cs.meta\n"
                                  "created Runtime/New $(things)/B.hlsl.meta\n"
                                  "created Runtime/New $(things)/C.prefab.meta\n"
                                  "created Runtime/New $(things)/É.shader.meta\n");
    /* Another checkout gets the same guids. */
    succeed(UNITY_META "twin; diff -r twin " COPY);

    /* A moved asset keeps its guid, and a new one in its place gets another. */
    succeed("cd " COPY "; rmdir Runtime/Empty; cd Runtime/New*\n"
            "cp B.hlsl F.hlsl; mv B.hlsl.meta F.hlsl.meta");
    check_prints(UNITY_META COPY, "created Runtime/New $(things)/B.hlsl.meta\n");
    succeed("cmp twin/Runtime/New*/B.hlsl.meta my*/Runtime/New*/F.hlsl.meta");
    succeed(ASSETS COPY VERSION " >&2");
}

static void what_is_not_understood_is_refused(void **state)
{
    (void)state;
    succeed("touch Stray.meta");
    command *child = shell(UNITY_META ".", 2);
    check_contains(child->err, "it has no package.json");
    assert_true(file_exists("Stray.meta"));
    command_free(child);

    child = shell("touch package.json a.blend; " UNITY_META ".", 1);
    check_contains(child->err, "No importer is known for a.blend");
    assert_false(file_exists("a.blend.meta"));
    command_free(child);
}

static void the_check_finds_each_kind_of_fault(void **state)
{
    (void)state;
    static const struct {
        const char *damage, *fault;
    } cases[] = {
        {"rm Runtime.meta", "Runtime has no .meta"},
        {"cp package.json.meta Gone.meta", "Gone.meta has no asset"},
        {"touch Loose.cs", "Loose.cs is in no assembly"},
        {"touch Copy.md; cp Shaders.meta Copy.md.meta", "is used twice"},
        {"true", "Copy.md.meta: it has no TextScriptImporter"},
        {"sed -i 's/^guid: ./guid: /' README.md.meta", "README.md.meta: the guid is malformed"},
        {"rm -r Samples~/Overlays*", "the sample Samples~/Overlays is missing"},
        {"sed -i s/modules.audio/ugui/ package.json", "com.unity.ugui 1.0.0 is not a built-in"},
        {"echo '{\"name\": \"X\", \"references\": [\"Y\"]}' >Shaders/X.asmdef", "no assembly Y"},
        {"true", "X.asmdef: LOOKBACK_DISABLE does not remove it"},
    };
    copy_package();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("DAMAGE", cases[i].damage, 1);
        succeed("cd " COPY "; eval \"$DAMAGE\"");
    }
    command *child = shell(ASSETS COPY "0.0.0", 1);
    check_contains(child->out, "the version is " VERSION ", not 0.0.0");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_contains(child->out, cases[i].fault);
    command_free(child);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        install_test(the_package_has_no_fault),
        install_test(missing_files_are_made_and_orphans_removed),
        install_test(what_is_not_understood_is_refused),
        install_test(the_check_finds_each_kind_of_fault),
    };
    return run_test_program(argc, argv, tests);
}
