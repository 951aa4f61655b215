/* Stands in for an OpenGL game with no window: it puts footage in a framebuffer, and loops. */
#ifndef BENCH_GL_GAME_H
#define BENCH_GL_GAME_H

#include "game.h"
#include "rig/egl_display.h"

#include <stdio.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// clang-format off
#define BENCH_GL_FUNCTIONS(X) \
    X(BindBuffer) X(BindFramebuffer) X(BindTexture) X(BlitFramebuffer) X(BufferData) \
    X(ClientWaitSync) X(DeleteSync) X(FenceSync) X(Finish) X(Flush) X(FramebufferTexture2D) \
    X(GenBuffers) X(GenFramebuffers) X(GenQueries) X(GenTextures) X(GetError) \
    X(GetQueryObjectui64v) X(GetString) X(MapBufferRange) X(QueryCounter) X(ReadPixels) \
    X(TexImage2D) X(TexSubImage2D) X(UnmapBuffer) X(AttachShader) X(BindVertexArray) \
    X(CompileShader) X(CreateProgram) X(CreateShader) X(DrawArrays) X(GenVertexArrays) \
    X(LinkProgram) X(ShaderSource) X(TexParameteri) X(UseProgram) X(Viewport)
// clang-format on

/* gl.Flush() is glFlush(), once the game is open. */
extern struct gl_functions {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define BENCH_GL_DECLARE(name) __typeof__(gl##name) *name;
    BENCH_GL_FUNCTIONS(BENCH_GL_DECLARE)
} gl;

typedef struct gl_target {
    GLuint texture, framebuffer;
    GLsizei width, height;
} gl_target;

typedef struct gl_game {
    FILE *pictures;
    uint8_t *pixels;
    gl_target screen; /* its framebuffer stays bound */
    int64_t time_ns;

    /* Set before opening. The game then draws its picture with a shader, as real ones do. Otherwise
     * it only uploads, and a recorder finds all of the driver's code out of the CPU's caches. */
    bool draws;
    gl_target picture;
    GLuint program;
} gl_game;

/* `pictures` is raw RGBA. It all lasts as long as the process. */
void gl_game_open(gl_game *player, const char *pictures, struct pixel_size size);
/* Returns with the GPU idle, so that a recorder's GPU time holds none of the game's. */
void gl_game_draw(gl_game *player, int64_t time_ns);

/* RGBA8. It leaves the texture and the framebuffer bound. */
gl_target gl_create_target(uint32_t width, uint32_t height);

#endif
