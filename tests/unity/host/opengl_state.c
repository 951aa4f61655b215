#include "opengl_state.h"

#include "journal.h"
#include "rig/opengl_readings.h"

#include <string.h>

enum { UNITS = 16, UNIT_BINDINGS = 2, BUSY_UNIT = 3 };

/* For desktop OpenGL and for ES. Finding what a context will report takes long, so it is kept. */
static opengl_readings known[2], *readings;
static GLint units_before[UNITS][UNIT_BINDINGS];
static GLuint vertex_array, buffer, sampler, bound_texture;

void opengl_state_start(bool es)
{
    readings = &known[es];
    if (readings->count == 0 && !opengl_readings_find(readings))
        broken_rule("the context has too much state");
    glGenVertexArrays(1, &vertex_array);
    glGenBuffers(1, &buffer);
    glGenSamplers(1, &sampler);
    glGenTextures(1, &bound_texture);
    opengl_state_set_busy(true); /* a name is an object once it has been bound */
    opengl_state_set_busy(false);
}

void opengl_state_set_busy(bool busy)
{
    static const GLenum switches[] = {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST};
    for (size_t i = 0; i < sizeof switches / sizeof switches[0]; i++)
        (busy ? glEnable : glDisable)(switches[i]);
    glScissor(1, 2, 3, 4);
    glBlendFunc(GL_DST_COLOR, GL_ONE);
    glCullFace(GL_FRONT_AND_BACK);
    glColorMask(GL_TRUE, !busy, GL_TRUE, !busy);
    glPixelStorei(GL_PACK_ROW_LENGTH, busy ? 7 : 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, busy ? 5 : 0);
    glBindVertexArray(busy ? vertex_array : 0);
    glBindBuffer(GL_ARRAY_BUFFER, busy ? buffer : 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, busy ? buffer : 0);
    for (GLuint unit = 0; unit <= BUSY_UNIT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, busy ? bound_texture : 0);
        glBindSampler(unit, busy ? sampler : 0);
    }
}

/* The readings show only the active unit. */
static void read_units(GLint units[UNITS][UNIT_BINDINGS])
{
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &units[unit][0]);
        glGetIntegerv(GL_SAMPLER_BINDING, &units[unit][1]);
    }
    glActiveTexture((GLenum)active);
}

/* Old names give warnings, and some have no answer for this framebuffer. */
static void end_quiet_reading(void)
{
    while (glGetError() != GL_NO_ERROR) {
    }
    glEnable(GL_DEBUG_OUTPUT);
}

void opengl_state_remember(void)
{
    read_units(units_before);
    glDisable(GL_DEBUG_OUTPUT);
    for (size_t i = 0; i < readings->count; i++)
        readings->items[i] = opengl_read_again(&readings->items[i]);
    end_quiet_reading();
}

void opengl_state_check(void)
{
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        broken_rule("the plug-in left the OpenGL error 0x%04X", error);
    GLint units[UNITS][UNIT_BINDINGS];
    read_units(units);
    if (memcmp(units, units_before, sizeof units) != 0)
        broken_rule("the plug-in changed the OpenGL state of a texture unit");
    glDisable(GL_DEBUG_OUTPUT);
    for (size_t i = 0; i < readings->count; i++)
        if (!opengl_is_as_read(&readings->items[i]))
            broken_rule("the plug-in changed the OpenGL state 0x%04X", readings->items[i].name);
    end_quiet_reading();
}
