#include "rig/opengl_readings.h"

#include <string.h>

enum { LAST_NAME = 0x96FF, LONGEST_ANSWER = 1024 };
enum { FLOATS, INTEGERS, FIRST_INDEX, SECOND_INDEX, SECOND_SWITCH, QUERIES };

static opengl_reading ask(int how, GLenum name)
{
    static union {
        GLint integers[LONGEST_ANSWER];
        GLfloat floats[LONGEST_ANSWER];
    } answer;
    opengl_reading read = {how, name};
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

opengl_reading opengl_read_again(const opengl_reading *before)
{
    return ask(before->query, before->name);
}

bool opengl_is_as_read(const opengl_reading *before)
{
    return memcmp(opengl_read_again(before).words, before->words, sizeof before->words) == 0;
}

bool opengl_readings_find(opengl_readings *found)
{
    found->count = 0;
    glDisable(GL_DEBUG_OUTPUT);
    while (glGetError() != GL_NO_ERROR) {
    }
    for (GLenum name = 0; name <= LAST_NAME; name++) {
        for (int how = 0; how < QUERIES && !is_left_out(name); how++) {
            const opengl_reading read = ask(how, name);
            if (glGetError() == GL_NO_ERROR && name != GL_DEBUG_OUTPUT &&
                opengl_is_as_read(&read) && found->count < OPENGL_MOST_READINGS)
                found->items[found->count++] = read;
        }
    }
    glEnable(GL_DEBUG_OUTPUT);
    return found->count < OPENGL_MOST_READINGS;
}
