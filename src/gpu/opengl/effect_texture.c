#include "gpu/opengl/effect_texture.h"

#include "base/numbers.h"
#include "gpu/opengl/target.h"

static struct lb_gl_format format_of(lookback_effect_format format)
{
    switch (format) {
    case LOOKBACK_EFFECT_FORMAT_RGBA8_SRGB:
    case LOOKBACK_EFFECT_FORMAT_BGRA8_SRGB:
        return (struct lb_gl_format){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case LOOKBACK_EFFECT_FORMAT_RGB10A2:
    case LOOKBACK_EFFECT_FORMAT_BGR10A2:
        return (struct lb_gl_format){GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    case LOOKBACK_EFFECT_FORMAT_RG11B10F:
        return (struct lb_gl_format){GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT};
    case LOOKBACK_EFFECT_FORMAT_RGBA16F:
        return (struct lb_gl_format){GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    default:
        return (struct lb_gl_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    }
}

static GLenum target_of(const struct lb_effect_image *image)
{
    return image->samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
}

static uint32_t of_level(const struct lb_gl *gl, const struct lb_gl_effect_texture *texture,
                         GLenum name)
{
    GLint value = 0;
    gl->GetTexLevelParameteriv(texture->target, texture->level, name, &value);
    return (uint32_t)value;
}

#define NO_SUCH_SAMPLES(image)                                                                     \
    LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "This context has no textures with %u samples.",           \
            (image)->samples)

lookback_result lb_gl_effect_check_image(const struct lb_gl *gl,
                                         const struct lb_effect_image *image)
{
    if (LB_MAX(image->size.width, image->size.height) > (uint32_t)gl->max_texture_size)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "%ux%u is too large for this context.",
                       image->size.width, image->size.height);
    if (image->samples > 1 &&
        (!gl->has.multisampled_textures ||
         image->samples > (uint32_t)lb_gl_integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES)))
        return NO_SUCH_SAMPLES(image);
    return LOOKBACK_OK;
}

lookback_result lb_gl_effect_texture_create(struct lb_gl_state *state,
                                            const struct lb_effect_image *image,
                                            struct lb_gl_effect_texture *texture)
{
    const struct lb_gl *gl = state->gl;
    const struct lb_gl_format format = format_of(image->format);
    texture->target = target_of(image);
    /* With several samples, this shows without an OpenGL error that the format can be drawn. */
    struct lb_gl_target plain = {0};
    const lookback_result result = lb_gl_target_fit(
        &plain, state, image->samples > 1 ? (struct lb_size){1, 1} : image->size, format);
    if (image->samples == 1) {
        texture->name = plain.texture;
        plain.texture = 0;
    }
    lb_gl_target_destroy(&plain, gl);
    if (result < 0 || image->samples == 1)
        return result;

    gl->GenTextures(1, &texture->name);
    lb_gl_bind_texture(state, 0, texture->target, texture->name);
    (gl->es ? gl->TexStorage2DMultisample : gl->TexImage2DMultisample)(
        texture->target, (GLsizei)image->samples, format.internal, (GLsizei)image->size.width,
        (GLsizei)image->size.height, GL_TRUE);
    /* A driver may give more than was asked for. */
    if (of_level(gl, texture, GL_TEXTURE_SAMPLES) != image->samples)
        return NO_SUCH_SAMPLES(image);
    return LOOKBACK_OK;
}

lookback_result lb_gl_effect_texture_borrow(struct lb_gl_state *state,
                                            const struct lb_effect_image *image, uint32_t index,
                                            GLuint name, struct lb_gl_effect_texture *texture)
{
    const struct lb_gl *gl = state->gl;
    const bool multisampled = image->samples > 1;
    *texture = (struct lb_gl_effect_texture){target_of(image), name};
    if (!gl->IsTexture(name))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The current context has no texture %u, which is lent as image %u.", name,
                       index + 1);
    lb_gl_bind_texture(state, 0, texture->target, name);
    const GLenum binding = multisampled ? GL_TEXTURE_BINDING_2D_MULTISAMPLE : GL_TEXTURE_BINDING_2D;
    if ((GLuint)lb_gl_integer(gl, binding) != name)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Image %u must be a GL_TEXTURE_2D%s.", index + 1,
                       multisampled ? "_MULTISAMPLE" : "");
    if (!multisampled)
        gl->GetTexParameteriv(texture->target, GL_TEXTURE_BASE_LEVEL, &texture->level);
    if (!gl->has.texture_queries)
        return LOOKBACK_OK;

    const struct lb_effect_image found = {
        {of_level(gl, texture, GL_TEXTURE_WIDTH), of_level(gl, texture, GL_TEXTURE_HEIGHT)},
        multisampled ? of_level(gl, texture, GL_TEXTURE_SAMPLES) : 1};
    if (!lb_effect_same_shape(&found, image))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "Image %u is %ux%u with %u samples in the chain, but texture %u is %ux%u "
                       "with %u.",
                       index + 1, image->size.width, image->size.height, image->samples, name,
                       found.size.width, found.size.height, found.samples);
    const GLenum type = of_level(gl, texture, GL_TEXTURE_RED_TYPE);
    if (type == GL_INT || type == GL_UNSIGNED_INT)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "Image %u has an integer format, which effects cannot use.", index + 1);
    return LOOKBACK_OK;
}
