#include "overlay/screen_opengl.h"

#include "rig/texels.h"

#include <stdio.h>
#include <stdlib.h>

/* Each with the type in which OpenGL ES both takes and gives it. */
static const struct {
    GLenum format, type;
} formats[STORAGE_COUNT] = {{GL_RGBA8, GL_UNSIGNED_BYTE},
                            {GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
                            {GL_RGB10_A2, GL_UNSIGNED_INT_2_10_10_10_REV},
                            {GL_RGBA16F, GL_FLOAT}};

static GLuint framebuffer_of(const surface *target)
{
    return ((const opengl_surface *)target->native)->framebuffer;
}

/* OpenGL ES always does. */
static void encode_srgb(const opengl_screen *self, bool on)
{
    if (self->host->profile.api != OPENGL_ES)
        (on ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
}

void opengl_paint_backdrop(const opengl_screen *self, const surface *target, bool translucent)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_of(target));
    encode_srgb(self, target->storage == STORAGE_SRGB);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < BACKDROP_CELLS; i++) {
        const backdrop_cell cell = backdrop_cell_of(i, target->width, target->height, translucent);
        const area where = surface_area(target, cell.where);
        glScissor(where.x, where.y, where.width, where.height);
        glClearColor((float)cell.rgba[0], (float)cell.rgba[1], (float)cell.rgba[2],
                     (float)cell.rgba[3]);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glDisable(GL_SCISSOR_TEST);
    encode_srgb(self, false);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void create(screen *base, surface *target, bool translucent)
{
    opengl_surface *native = target->native = must_allocate(sizeof *native);
    const GLenum format = formats[target->storage].format;
    if (target->multisampled) {
        glGenRenderbuffers(1, &native->renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, native->renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, target->width, target->height);
        glGenFramebuffers(1, &native->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, native->framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  native->renderbuffer);
    } else {
        native->texture = opengl_texture(format, target->width, target->height, GL_RGBA,
                                         formats[target->storage].type, NULL);
        native->framebuffer = opengl_framebuffer(GL_TEXTURE_2D, native->texture);
    }
    opengl_paint_backdrop((opengl_screen *)base, target, translucent);
}

static void destroy(screen *base, surface *target)
{
    opengl_surface *native = target->native;
    glDeleteFramebuffers(1, &native->framebuffer);
    glDeleteRenderbuffers(1, &native->renderbuffer);
    glDeleteTextures(1, &native->texture);
    free(native);

    opengl_host *host = ((opengl_screen *)base)->host;
    const int messages = host->messages;
    host->messages = 0;
    check(glGetError() == GL_NO_ERROR && messages == 0, "OpenGL gave %d messages", messages);
}

static float unpack(storage kind, const void *texels, size_t index)
{
    const unsigned channel = index % 4;
    if (kind == STORAGE_FLOAT)
        return ((const float *)texels)[index];
    if (kind == STORAGE_10_BIT)
        return (float)(((const uint32_t *)texels)[index / 4] >> 10 * channel & 1023) /
               (channel < 3 ? 1023.0F : 3.0F);
    const double value = ((const uint8_t *)texels)[index] / 255.0;
    return (float)(kind == STORAGE_SRGB && channel < 3 ? srgb_to_linear(value) : value);
}

static canvas *read_back(screen *base, const surface *target)
{
    const int width = target->width, height = target->height;
    surface resolved = *target;
    if (target->multisampled && framebuffer_of(target)) {
        resolved.multisampled = false;
        create(base, &resolved, false);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_of(target));
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_of(&resolved));
        encode_srgb((opengl_screen *)base, true);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        encode_srgb((opengl_screen *)base, false);
    }
    const size_t count = (size_t)width * height * 4;
    float *texels = must_allocate(2 * count * sizeof *texels), *rgba = texels + count;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_of(&resolved));
    glReadPixels(0, 0, width, height, GL_RGBA, formats[target->storage].type, texels);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (size_t i = 0; i < count; i++)
        rgba[i] = unpack(target->storage, texels, i);
    canvas *made = surface_canvas(target, rgba);
    free(texels);
    if (resolved.native != target->native)
        destroy(base, &resolved);
    return made;
}

opengl_loan opengl_lend(const scene *built)
{
    opengl_loan loan = {.count = built->texture_count};
    for (uint32_t i = 0; i < loan.count; i++) {
        const bitmap *texture = &built->textures[i];
        const GLenum format = texture->flags & LOOKBACK_TEXTURE_LINEAR ? GL_SRGB8_ALPHA8 : GL_RGBA8;
        if (texture->rgba)
            loan.textures[i] =
                (lookback_texture){opengl_texture(format, texture->width, texture->height, GL_RGBA,
                                                  GL_UNSIGNED_BYTE, texture->rgba),
                                   texture->width, texture->height, texture->flags};
    }
    return loan;
}

void opengl_take_back(const opengl_loan *loan)
{
    for (uint32_t i = 0; i < loan->count; i++)
        glDeleteTextures(1, &(GLuint){(GLuint)loan->textures[i].handle});
}

lookback_opengl_target opengl_target_of(const surface *target, const opengl_loan *loan)
{
    return (lookback_opengl_target){.struct_size = sizeof(lookback_opengl_target),
                                    .flags = target->bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0,
                                    .width = target->width,
                                    .height = target->height,
                                    .color = target->color,
                                    .white_nits = target->white_nits,
                                    .textures = loan ? loan->textures : NULL,
                                    .texture_count = loan ? loan->count : 0};
}

static lookback_result draw(screen *base, const surface *target, lookback_overlay *overlay,
                            const scene *built)
{
    const opengl_loan loan = built ? opengl_lend(built) : (opengl_loan){0};
    const lookback_opengl_target described = opengl_target_of(target, &loan);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_of(target));
    const lookback_result result =
        lookback_opengl_compositor_draw(((opengl_screen *)base)->compositor, overlay, &described);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    opengl_take_back(&loan);
    return result;
}

lookback_opengl_image opengl_image_of(const surface *target)
{
    return (lookback_opengl_image){framebuffer_of(target), target->width, target->height,
                                   target->bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0};
}

static lookback_result copy(screen *base, const surface *source, const surface *destination,
                            area where, uint32_t flags)
{
    const lookback_opengl_copy described = {sizeof described,
                                            flags,
                                            opengl_image_of(source),
                                            opengl_image_of(destination),
                                            where.x,
                                            where.y,
                                            where.width,
                                            where.height};
    return lookback_opengl_compositor_copy(((opengl_screen *)base)->compositor, &described);
}

static void close_screen(screen *base)
{
    opengl_screen *self = (opengl_screen *)base;
    lookback_opengl_compositor_destroy(self->compositor);
    opengl_host_destroy(self->host);
    free(self);
}

opengl_screen *opengl_screen_create(opengl_host *host)
{
    opengl_screen *self = must_allocate(sizeof *self);
    self->base = (screen){"", close_screen, create, destroy, read_back, draw, copy};
    snprintf(self->base.name, sizeof self->base.name, "OpenGL %s", host->profile.name);
    self->host = host;
    const lookback_opengl_options options = opengl_host_options(host);
    check_ok(lookback_opengl_compositor_create(&options, &self->compositor));
    return self;
}

screen *opengl_screen_open(int profile)
{
    return &opengl_screen_create(opengl_host_create(&opengl_profiles[profile], NULL))->base;
}
