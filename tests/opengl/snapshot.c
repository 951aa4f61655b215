#include "opengl/snapshot.h"

#include "rig/opengl_readings.h"

#include <stdlib.h>

struct snapshot {
    opengl_readings readings;
};

snapshot *snapshot_take(opengl_host *host)
{
    snapshot *taken = must_allocate(sizeof *taken);
    host->expects_messages = true;
    check(opengl_readings_find(&taken->readings), "the context has too much state");
    host->expects_messages = false;
    check(taken->readings.count > 300, "only %zu pieces of state were found",
          taken->readings.count);
    return taken;
}

void check_unchanged(const snapshot *before)
{
    /* Old names give warnings. */
    glDisable(GL_DEBUG_OUTPUT);
    int changes = 0;
    for (size_t i = 0; i < before->readings.count; i++) {
        const opengl_reading *old = &before->readings.items[i];
        if (opengl_is_as_read(old))
            continue;
        print_error("the state 0x%04X (query %d) was 0x%X and is 0x%X\n", old->name, old->query,
                    old->words[0], opengl_read_again(old).words[0]);
        changes++;
    }
    glEnable(GL_DEBUG_OUTPUT);
    check(changes == 0, "%d pieces of state changed", changes);
}

void snapshot_free(snapshot *taken)
{
    free(taken);
}
