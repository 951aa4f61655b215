#include "opengl_textures.h"

#include "journal.h"

#include <math.h>
#include <stdlib.h>

typedef struct opengl_texture {
    GLuint name, framebuffer;
    GLuint samples, samples_framebuffer; /* a renderbuffer, if it is multisampled */
} opengl_texture;

static bool is_es;
static uint32_t object_count;

void opengl_textures_start(bool es)
{
    is_es = es;
    object_count = 0;
}

uint32_t opengl_textures_count_objects(void)
{
    return object_count;
}

static uint32_t objects_of(const texture *image)
{
    return image->samples > 1 ? 4 : 2;
}

/* A driver may give a deleted name out again. Taking it back, unbound, keeps it no texture's. */
static void delete_for_good(GLuint name)
{
    GLuint next[64];
    glDeleteTextures(1, &name);
    glGenTextures(sizeof next / sizeof next[0], next);
    for (size_t i = 0; i < sizeof next / sizeof next[0]; i++)
        if (next[i] != name)
            glDeleteTextures(1, &next[i]);
}

/* NVIDIA withholds the name at first, and later gives it to a real texture, which has an image. */
static bool is_empty_texture(GLuint name)
{
    if (!glIsTexture(name))
        return false;
    GLint bound = 0, width = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glBindTexture(GL_TEXTURE_2D, name);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    return width == 0;
}

void opengl_textures_check_destroyed(void)
{
    for (uint32_t id = 0; texture_at(id); id++) {
        const GLuint name = (GLuint)(uintptr_t)texture_at(id)->native;
        if (texture_at(id)->destroyed && is_empty_texture(name)) {
            broken_rule("OpenGL: the plug-in bound the destroyed texture %u", id);
            delete_for_good(name);
        }
    }
}

bool opengl_texture_create(texture *image)
{
    opengl_texture *own = image->own = host_allocate(sizeof *own);
    const GLsizei width = (GLsizei)image->width, height = (GLsizei)image->height;
    const GLenum format = image->format == UNITY_HOST_RGBA16F ? GL_RGBA16F
                          : texture_is_srgb(image)            ? GL_SRGB8_ALPHA8
                                                              : GL_RGBA8;
    glGenTextures(1, &own->name);
    glBindTexture(GL_TEXTURE_2D, own->name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glGenFramebuffers(1, &own->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, own->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, own->name, 0);
    if (image->samples > 1) {
        glGenRenderbuffers(1, &own->samples);
        glBindRenderbuffer(GL_RENDERBUFFER, own->samples);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)image->samples, format, width,
                                         height);
        glGenFramebuffers(1, &own->samples_framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, own->samples_framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  own->samples);
    }
    object_count += objects_of(image);
    image->native = (void *)(uintptr_t)own->name; // NOLINT(performance-no-int-to-ptr): as Unity
    if (require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
                "OpenGL cannot draw into format %d", image->format))
        return true;
    opengl_texture_destroy(image);
    return false;
}

void opengl_texture_destroy(texture *image)
{
    opengl_texture *own = image->own;
    glDeleteFramebuffers(1, &own->framebuffer);
    glDeleteFramebuffers(1, &own->samples_framebuffer);
    glDeleteRenderbuffers(1, &own->samples);
    delete_for_good(own->name);
    object_count -= objects_of(image);
    free(own);
}

void opengl_texture_bind_target(const texture *image)
{
    const opengl_texture *own = image->own;
    glBindFramebuffer(GL_FRAMEBUFFER, own->samples ? own->samples_framebuffer : own->framebuffer);
    glViewport(0, 0, (GLsizei)image->width, (GLsizei)image->height);
    if (!is_es)
        (texture_is_srgb(image) ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
}

/* OpenGL ES moves a floating-point texture's pixels only as floats. */
static float *allocate_floats(const texture *image)
{
    return image->format == UNITY_HOST_RGBA16F ? host_allocate(texture_bytes(image) * sizeof(float))
                                               : NULL;
}

void opengl_texture_fill(texture *image, const uint8_t *pixels)
{
    float *floats = allocate_floats(image);
    for (size_t i = 0; floats && i < texture_bytes(image); i++)
        floats[i] = (float)pixels[i] / 255;
    glBindTexture(GL_TEXTURE_2D, ((opengl_texture *)image->own)->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)image->width, (GLsizei)image->height, GL_RGBA,
                    floats ? GL_FLOAT : GL_UNSIGNED_BYTE, floats ? (const void *)floats : pixels);
    free(floats);
}

void opengl_texture_clear(texture *image, const uint8_t color[4])
{
    float value[4];
    texture_clear_value(image, color, value);
    opengl_texture_bind_target(image);
    glClearBufferfv(GL_COLOR, 0, value);
    opengl_texture_resolve(image);
}

void opengl_texture_resolve(const texture *image)
{
    const GLint width = (GLint)image->width, height = (GLint)image->height;
    if (image->samples == 1)
        return;
    opengl_texture_bind_target(image);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, ((opengl_texture *)image->own)->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void opengl_texture_read(texture *image, uint8_t *pixels)
{
    float *floats = allocate_floats(image);
    opengl_texture_resolve(image);
    if (!is_es)
        glDisable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_FRAMEBUFFER, ((opengl_texture *)image->own)->framebuffer);
    glReadPixels(0, 0, (GLsizei)image->width, (GLsizei)image->height, GL_RGBA,
                 floats ? GL_FLOAT : GL_UNSIGNED_BYTE, floats ? (void *)floats : pixels);
    for (size_t i = 0; floats && i < texture_bytes(image); i++)
        pixels[i] = (uint8_t)lroundf(fminf(fmaxf(floats[i], 0), 1) * 255);
    free(floats);
}
