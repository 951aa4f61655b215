#include "opengl/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_NAME = 0x96FF, LONGEST_ANSWER = 1024, KEPT = 4, MOST_READINGS = 4096 };

typedef enum query { FLOATS, INTEGERS, FIRST_INDEX, SECOND_INDEX, SECOND_SWITCH, QUERIES } query;

typedef struct reading {
    query how;
    GLenum name;
    GLint words[KEPT];
} reading;

struct snapshot {
    size_t count;
    reading readings[MOST_READINGS];
};

static reading ask(query how, GLenum name)
{
    static union {
        GLint integers[LONGEST_ANSWER];
        GLfloat floats[LONGEST_ANSWER];
    } answer;
    reading read = {how, name};
    memset(answer.integers, 0, sizeof read.words);
    if (how == FLOATS)
        glGetFloatv(name, answer.floats);
    else if (how == INTEGERS)
        glGetIntegerv(name, answer.integers);
    else if (how == SECOND_SWITCH)
        answer.integers[0] = glIsEnabledi(name, 1);
    else
        glGetIntegeri_v(name, how == SECOND_INDEX, answer.integers);
    memcpy(read.words, answer.integers, sizeof read.words);
    return read;
}

/* The clock, a query's result, free memory, and the device's identity, which crashes llvmpipe. */
static bool is_left_out(GLenum name)
{
    return name == GL_TIMESTAMP || name == GL_OCCLUSION_TEST_RESULT_HP ||
           (name >= GL_NUM_DEVICE_UUIDS_EXT && name <= GL_DEVICE_NODE_MASK_EXT) ||
           (name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX &&
            name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX) ||
           (name >= GL_VBO_FREE_MEMORY_ATI && name <= GL_RENDERBUFFER_FREE_MEMORY_ATI);
}

static bool is_as_read(const reading *before)
{
    return memcmp(ask(before->how, before->name).words, before->words, sizeof before->words) == 0;
}

snapshot *snapshot_take(opengl_host *host)
{
    snapshot *taken = must_allocate(sizeof *taken);
    host->expects_messages = true;
    glDisable(GL_DEBUG_OUTPUT);
    opengl_host_clear_errors();
    for (GLenum name = 0; name <= LAST_NAME; name++) {
        for (query how = 0; how < QUERIES && !is_left_out(name); how++) {
            const reading read = ask(how, name);
            if (glGetError() == GL_NO_ERROR && name != GL_DEBUG_OUTPUT && is_as_read(&read)) {
                check(taken->count < MOST_READINGS, "the context has too much state");
                taken->readings[taken->count++] = read;
            }
        }
    }
    glEnable(GL_DEBUG_OUTPUT);
    host->expects_messages = false;
    check(taken->count > 300, "only %zu pieces of state were found", taken->count);
    return taken;
}

void check_unchanged(const snapshot *before)
{
    /* Old names give warnings. */
    glDisable(GL_DEBUG_OUTPUT);
    int changes = 0;
    for (size_t i = 0; i < before->count; i++) {
        const reading *old = &before->readings[i];
        if (is_as_read(old))
            continue;
        print_error("the state 0x%04X (query %d) was 0x%X and is 0x%X\n", old->name, old->how,
                    old->words[0], ask(old->how, old->name).words[0]);
        changes++;
    }
    glEnable(GL_DEBUG_OUTPUT);
    check(changes == 0, "%d pieces of state changed", changes);
}

void snapshot_free(snapshot *taken)
{
    free(taken);
}
