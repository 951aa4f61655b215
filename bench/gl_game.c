#include "gl_game.h"

#include <errno.h>
#include <string.h>

struct gl_functions gl;

static void make_context(void)
{
    EGLDisplay display = egl_open_display(true);
    REQUIRE(display, "no EGL display opens: error 0x%X", eglGetError());
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    REQUIRE(eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) &&
                count == 1,
            "EGL has no config for OpenGL");
    /* Newest first, since some drivers give no more than is asked for. The profile is core. */
    static const EGLint versions[] = {46, 45, 43, 33};
    EGLContext context = EGL_NO_CONTEXT;
    for (size_t i = 0; i < sizeof versions / sizeof *versions && !context; i++) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, versions[i] / 10,
                                     EGL_CONTEXT_MINOR_VERSION, versions[i] % 10, EGL_NONE};
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
    }
    REQUIRE(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
            "EGL gives no OpenGL 3.3 context: error 0x%X", eglGetError());

#define LOAD(name)                                                                                 \
    gl.name = (__typeof__(gl.name))eglGetProcAddress("gl" #name);                                  \
    REQUIRE(gl.name, "EGL does not find gl" #name);
    BENCH_GL_FUNCTIONS(LOAD)
}

gl_target gl_create_target(uint32_t width, uint32_t height)
{
    gl_target target = {.width = (GLsizei)width, .height = (GLsizei)height};
    gl.GenTextures(1, &target.texture);
    gl.BindTexture(GL_TEXTURE_2D, target.texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, target.width, target.height, 0, GL_RGBA,
                  GL_UNSIGNED_BYTE, NULL);
    gl.GenFramebuffers(1, &target.framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

static void prepare_drawing(gl_game *player, struct pixel_size size)
{
    static const char *const sources[] = {
        "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, "
        "gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        "#version 330\nuniform sampler2D picture; out vec4 color;"
        "void main() { color = texelFetch(picture, ivec2(gl_FragCoord), 0); }"};
    player->picture = gl_create_target(size.width, size.height);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    player->program = gl.CreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = gl.CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl.ShaderSource(shader, 1, &sources[i], NULL);
        gl.CompileShader(shader);
        gl.AttachShader(player->program, shader);
    }
    gl.LinkProgram(player->program);
    GLuint no_vertices;
    gl.GenVertexArrays(1, &no_vertices);
    gl.BindVertexArray(no_vertices);
    gl.Viewport(0, 0, player->picture.width, player->picture.height);
}

void gl_game_open(gl_game *player, const char *pictures, struct pixel_size size)
{
    player->pictures = fopen(pictures, "rbe");
    REQUIRE(player->pictures, "cannot read '%s': %s", pictures, strerror(errno));
    player->pixels = malloc((size_t)size.width * size.height * 4);
    REQUIRE(player->pixels, "out of memory");
    make_context();
    if (player->draws)
        prepare_drawing(player, size);
    player->screen = gl_create_target(size.width, size.height);
}

void gl_game_draw(gl_game *player, int64_t time_ns)
{
    const gl_target *screen = &player->screen;
    const size_t size = (size_t)screen->width * (size_t)screen->height * 4;
    size_t got = fread(player->pixels, 1, size, player->pictures);
    if (got == 0 && fseek(player->pictures, 0, SEEK_SET) == 0)
        got = fread(player->pixels, 1, size, player->pictures);
    REQUIRE(got == size, "the footage is not whole frames");
    player->time_ns = time_ns;
    gl.BindFramebuffer(GL_FRAMEBUFFER, screen->framebuffer);
    gl.BindTexture(GL_TEXTURE_2D, player->draws ? player->picture.texture : screen->texture);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, screen->width, screen->height, GL_RGBA,
                     GL_UNSIGNED_BYTE, player->pixels);
    if (player->draws) {
        gl.UseProgram(player->program);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
        gl.UseProgram(0);
    }
    gl.Finish();
    const GLenum error = gl.GetError();
    REQUIRE(error == GL_NO_ERROR, "OpenGL gave the error 0x%X", error);
}
