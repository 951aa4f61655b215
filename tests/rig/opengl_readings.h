/* All the state that the current context will report. It asks for every possible name, so that it
 * does not depend on a list of what might change. It needs no test framework. */
#ifndef TESTS_RIG_OPENGL_READINGS_H
#define TESTS_RIG_OPENGL_READINGS_H

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stddef.h>

enum { OPENGL_MOST_READINGS = 4096 };

typedef struct opengl_reading {
    int query;
    GLenum name;
    GLint words[4];
} opengl_reading;

typedef struct opengl_readings {
    size_t count;
    opengl_reading items[OPENGL_MOST_READINGS];
} opengl_readings;

/* It clears the error flag. Returns false if there are too many. */
bool opengl_readings_find(opengl_readings *found);
opengl_reading opengl_read_again(const opengl_reading *before);
bool opengl_is_as_read(const opengl_reading *before);

#endif
