#include "opengl/hostile.h"

#include "opengl/scene.h"

#include <string.h>

enum { BUFFER_BYTES = 4096, FILLING = 0x5A };

static const GLenum query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_TIME_ELAPSED,
                                       GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};

static void bind_objects(hostile *set)
{
    static const GLenum targets[HOSTILE_BUFFERS] = {
        GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,  GL_QUERY_BUFFER,
        GL_ARRAY_BUFFER,      GL_COPY_WRITE_BUFFER,    GL_TRANSFORM_FEEDBACK_BUFFER,
        GL_UNIFORM_BUFFER,    GL_SHADER_STORAGE_BUFFER};
    for (int i = 0; i < 2; i++) {
        set->textures[i] = opengl_texture(GL_RGBA8, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        set->framebuffers[i] = opengl_framebuffer(GL_TEXTURE_2D, set->textures[i]);
    }
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, set->framebuffers[0]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, set->framebuffers[1]);
    glGenSamplers(1, &set->sampler);
    glSamplerParameteri(set->sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindSampler(0, set->sampler);
    glBindTexture(GL_TEXTURE_2D, set->textures[0]);
    glActiveTexture(GL_TEXTURE3);
    glGenVertexArrays(1, &set->vertex_array);
    glBindVertexArray(set->vertex_array);

    uint8_t filling[BUFFER_BYTES];
    memset(filling, FILLING, sizeof filling);
    glGenBuffers(HOSTILE_BUFFERS, set->buffers);
    for (int i = 0; i < HOSTILE_BUFFERS; i++) {
        glBindBuffer(GL_COPY_READ_BUFFER, set->buffers[i]);
        glBufferData(GL_COPY_READ_BUFFER, sizeof filling, filling, GL_DYNAMIC_READ);
    }
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, set->buffers[3], 256, 512);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, set->buffers[5]);
    for (int i = 0; i < HOSTILE_BUFFERS; i++)
        glBindBuffer(targets[i], set->buffers[i]);
}

static void spoil_drawing(const opengl_host *host)
{
    // clang-format off
    static const GLenum switches[] = {
        GL_ALPHA_TEST, GL_BLEND, GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DEPTH_TEST,
        GL_DITHER, GL_FOG, GL_FRAMEBUFFER_SRGB, GL_LIGHTING, GL_POLYGON_OFFSET_FILL,
        GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
        GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
        GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_TEXTURE_2D};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        glEnable(switches[i]);
    for (GLenum i = 0; i < 6; i++) {
        glEnable(GL_CLIP_PLANE0 + i);
        glClipPlane(GL_CLIP_PLANE0 + i, (const GLdouble[]){1, 0, 0, -2});
    }
    /* NVIDIA would obey these in a context whose version has no such state. */
    if (host->profile.api != OPENGL_ES)
        glAlphaFunc(GL_NEVER, 0);
    else
        glDisable(GL_PRIMITIVE_RESTART);
    if (host->profile.claimed_version && strstr(host->profile.claimed_version, "ES 3.0"))
        glDisable(GL_SAMPLE_MASK);
    glBlendFunc(GL_ZERO, GL_ONE);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glLogicOp(GL_INVERT);
    if (host->profile.api != OPENGL_ES)
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    if (host->profile.api == OPENGL_COMPATIBILITY)
        glPolygonMode(GL_BACK, GL_POINT);
    glPolygonStipple((const GLubyte[128]){0});
    glSampleCoverage(0, GL_FALSE);
    glSampleMaski(0, 0);
    glScissor(1, 2, 3, 4);
    glStencilFunc(GL_NEVER, 0, 0);
    glViewport(5, 6, 7, 8);
    /* The second of each differs from the first. */
    if (host->profile.api != OPENGL_ES || opengl_host_has("GL_OES_draw_buffers_indexed")) {
        glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
        glDisablei(GL_BLEND, 1);
    }
    if (opengl_host_has("GL_ARB_viewport_array") || opengl_host_has("GL_OES_viewport_array")) {
        glDisablei(GL_SCISSOR_TEST, 1);
        glViewportIndexedf(0, 5.5F, 6.25F, 7, 8);
    }
}

static void spoil_transfers(void)
{
    // clang-format off
    static const GLenum packing[] = {
        GL_PACK_ALIGNMENT, GL_PACK_INVERT_MESA, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS,
        GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
        GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    static const GLenum transfer[] = {
        GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_RED_BIAS, GL_GREEN_BIAS,
        GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_MAP_COLOR};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(packing); i++)
        glPixelStorei(packing[i], 8);
    for (size_t i = 0; i < COUNT_OF(transfer); i++)
        glPixelTransferf(transfer[i], 0.25F);
    glPixelZoom(2, -1);
}

hostile hostile_begin(opengl_host *host)
{
    hostile set = {.program = create_game_program(host, false)};
    /* Whatever this context lacks gives an error, and is not set. */
    host->expects_messages = true;
    spoil_drawing(host);
    bind_objects(&set);
    spoil_transfers();
    glGenQueries(COUNT_OF(set.queries), set.queries);
    for (size_t i = 0; i < COUNT_OF(set.queries); i++)
        glBeginQuery(query_targets[i], set.queries[i]);
    opengl_host_clear_errors();
    host->expects_messages = false;

    glUseProgram(set.program);
    set.feeding_back =
        host->profile.api == OPENGL_ES || opengl_host_has("GL_ARB_transform_feedback2");
    if (set.feeding_back)
        glBeginTransformFeedback(GL_TRIANGLES);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return set;
}

static void check_integer(GLenum name, GLuint expected)
{
    GLint value = -1;
    glGetIntegerv(name, &value);
    check((GLuint)value == expected, "the state 0x%04X is %d, not %u", name, value, expected);
}

void hostile_end(opengl_host *host, hostile *set)
{
    if (set->feeding_back)
        glEndTransformFeedback();
    glActiveTexture(GL_TEXTURE0);
    check_integer(GL_TEXTURE_BINDING_2D, set->textures[0]);
    check_integer(GL_SAMPLER_BINDING, set->sampler);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    check_integer(GL_READ_BUFFER, GL_NONE);
    assert_int_equal(glGetError(), GL_NO_ERROR);

    host->expects_messages = true;
    for (size_t i = 0; i < COUNT_OF(set->queries); i++)
        glEndQuery(query_targets[i]);
    for (int i = 0; i < HOSTILE_BUFFERS; i++) {
        glBindBuffer(GL_COPY_READ_BUFFER, set->buffers[i]);
        const uint8_t *bytes =
            glMapBufferRange(GL_COPY_READ_BUFFER, 0, BUFFER_BYTES, GL_MAP_READ_BIT);
        for (int at = 0; at < BUFFER_BYTES; at++)
            check(bytes && bytes[at] == FILLING, "the game's buffer %d was written to", i);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    opengl_host_clear_errors();
    host->expects_messages = false;

    glUseProgram(0);
    glDeleteProgram(set->program);
    glDeleteQueries(COUNT_OF(set->queries), set->queries);
    glDeleteBuffers(HOSTILE_BUFFERS, set->buffers);
    glDeleteVertexArrays(1, &set->vertex_array);
    glDeleteSamplers(1, &set->sampler);
    glDeleteFramebuffers(2, set->framebuffers);
    glDeleteTextures(2, set->textures);
}
