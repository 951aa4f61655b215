/* The compute encoder inside a game, with and without a queue to itself. */
#include "hosts/rig.h"
#include "hosts/scenes.h"

#include <stdlib.h>
#include <string.h>

/* The driver must say `expected` of its second queue, and nothing else. */
static void record_with(const char *driver, const char *expected)
{
    need_limited_driver();
    command *game = start_game(
        LIMITED_DRIVER
        "exec env $1 "
        "lookback run --encoder vulkan-h264 --save-on-exit fixture-game open=128x72 record=10 "
        "wait-idle close open=128x72 record=5" READY "hang-until=quit",
        driver);
    cJSON *status = await_state("fixture-game", "recording");
    assert_string_equal(text_at(status, "encoder"), "vulkan-h264");
    cJSON_Delete(status);

    file_write_text("quit", "");
    finish(game, 0);
    check(count_occurrences(game->err, "second queue") == (expected[0] != '\0') &&
              strstr(game->err, expected) && !strstr(game->err, "fixture-game:"),
          "%s", game->err);
    check_scenes(printed_path(game), 128, 72, SCENES({1, 128, 72, 10}, {2, 128, 72, 5}));
    command_free(game);
}

static void encodes_on_the_only_queue(void **state)
{
    (void)state;
    record_with("", "");
}

static void encodes_on_a_spare_queue(void **state)
{
    (void)state;
    record_with("DRIVER_SECOND_QUEUE=works", "second queue: in use");
}

static void the_game_gets_its_device_when_the_spare_queue_is_refused(void **state)
{
    (void)state;
    record_with("DRIVER_SECOND_QUEUE=refused", "second queue: refused");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        rig_test(encodes_on_the_only_queue),
        rig_test(encodes_on_a_spare_queue),
        rig_test(the_game_gets_its_device_when_the_spare_queue_is_refused),
    };
    return run_test_program(argc, argv, tests);
}
