#include "gpu/opengl/format.h"

static GLint of_attachment(const struct lb_gl *gl, GLenum target, GLenum attachment, GLenum name)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(target, attachment, name, &value);
    return value;
}

static struct lb_gl_channels channels_of(const struct lb_gl *gl, GLenum target, GLenum attachment)
{
    if (attachment == GL_NONE ||
        of_attachment(gl, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return (struct lb_gl_channels){0};
    return (struct lb_gl_channels){
        .type = of_attachment(gl, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
        .blue_bits = of_attachment(gl, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE),
        .alpha_bits = of_attachment(gl, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE),
        .srgb = of_attachment(gl, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) ==
                GL_SRGB,
    };
}

struct lb_gl_channels lb_gl_attachment_channels(const struct lb_gl *gl, GLenum attachment)
{
    return channels_of(gl, GL_READ_FRAMEBUFFER, attachment);
}

struct lb_gl_channels lb_gl_draw_channels(const struct lb_gl *gl)
{
    const GLenum buffer = (GLenum)lb_gl_integer(gl, GL_DRAW_BUFFER0);
    if (buffer == GL_NONE || gl->es || lb_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING))
        return channels_of(gl, GL_DRAW_FRAMEBUFFER, buffer);
    /* A window's buffers are alike, and it has one of these. */
    const struct lb_gl_channels back = channels_of(gl, GL_DRAW_FRAMEBUFFER, GL_BACK_LEFT);
    return back.type ? back : channels_of(gl, GL_DRAW_FRAMEBUFFER, GL_FRONT_LEFT);
}

struct lb_gl_channels lb_gl_texture_channels(const struct lb_gl *gl, GLenum target, GLint level)
{
    struct lb_gl_channels channels = {0};
    GLint format = GL_NONE;
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_BLUE_TYPE, &channels.type);
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_BLUE_SIZE, &channels.blue_bits);
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_ALPHA_SIZE, &channels.alpha_bits);
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT, &format);
    channels.srgb = format == GL_SRGB || format == GL_SRGB8 || format == GL_SRGB_ALPHA ||
                    format == GL_SRGB8_ALPHA8;
    return channels;
}

lookback_result lb_gl_find_storage(const struct lb_gl *gl, struct lb_gl_channels channels,
                                   enum lb_storage *storage)
{
    if (!channels.blue_bits ||
        (channels.type != GL_FLOAT && channels.type != GL_UNSIGNED_NORMALIZED))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "The frame's format cannot be used: it needs red, green and blue, "
                       "unsigned normalised or floating-point.");
    if (channels.blue_bits == 32 && !gl->has.float32_filtering)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "This context cannot filter 32-bit floats; capture a 16-bit format.");
    *storage = channels.type == GL_FLOAT ? LB_STORAGE_FLOAT
               : channels.srgb           ? LB_STORAGE_SRGB
                                         : LB_STORAGE_UNORM;
    return LOOKBACK_OK;
}

static struct lb_gl_format either(bool alpha, GLenum with_alpha, GLenum without, GLenum type)
{
    return (struct lb_gl_format){alpha ? with_alpha : without, alpha ? GL_RGBA : GL_RGB, type};
}

struct lb_gl_format lb_gl_format_like(const struct lb_gl *gl, struct lb_gl_channels channels)
{
    const GLint bits = channels.blue_bits;
    const bool alpha = channels.alpha_bits > 0;
    if (channels.type == GL_FLOAT && bits > 16)
        return either(alpha, GL_RGBA32F, GL_RGB32F, GL_FLOAT);
    if (channels.type == GL_FLOAT)
        return either(alpha, GL_RGBA16F, bits > 10 ? GL_RGB16F : GL_R11F_G11F_B10F, GL_HALF_FLOAT);
    if (channels.srgb)
        return (struct lb_gl_format){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    if (bits > 10)
        return (struct lb_gl_format){GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
    if (bits > 8)
        return (struct lb_gl_format){GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    if (bits < 8 && gl->es)
        return either(alpha, bits > 4 ? GL_RGB5_A1 : GL_RGBA4, GL_RGB565, GL_UNSIGNED_BYTE);
    return either(alpha, GL_RGBA8, GL_RGB8, GL_UNSIGNED_BYTE);
}
