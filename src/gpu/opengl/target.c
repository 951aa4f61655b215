#include "gpu/opengl/target.h"

#include "base/numbers.h"

static lookback_result allocate(struct lb_gl_target *target, struct lb_gl_state *state,
                                struct lb_size size, struct lb_gl_format format)
{
    const struct lb_gl *gl = state->gl;
    if (LB_MAX(size.width, size.height) > (uint32_t)gl->max_texture_size)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "%ux%u is too large for this context, whose textures have sides up to %d.",
                       size.width, size.height, gl->max_texture_size);
    if (!target->texture) {
        gl->GenTextures(1, &target->texture);
        gl->GenFramebuffers(1, &target->framebuffer);
    }
    lb_gl_bind_framebuffer(state, GL_DRAW_FRAMEBUFFER, target->framebuffer);
    lb_gl_bind_texture(state, 0, GL_TEXTURE_2D, target->texture);
    lb_gl_bind_buffer(state, GL_PIXEL_UNPACK_BUFFER, 0);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, (GLsizei)size.width,
                   (GLsizei)size.height, 0, format.layout, format.type, NULL);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             target->texture, 0);
    target->internal_format = GL_NONE;
    if (gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return LB_FAIL(LOOKBACK_ERROR_GPU, "OpenGL cannot make a %ux%u target of format 0x%X.",
                       size.width, size.height, format.internal);
    target->size = size;
    target->internal_format = format.internal;
    return LOOKBACK_OK;
}

lookback_result lb_gl_target_fit(struct lb_gl_target *target, struct lb_gl_state *state,
                                 struct lb_size size, struct lb_gl_format format)
{
    const bool fits = target->size.width == size.width && target->size.height == size.height &&
                      target->internal_format == format.internal;
    return fits ? LOOKBACK_OK : allocate(target, state, size, format);
}

void lb_gl_target_destroy(struct lb_gl_target *target, const struct lb_gl *gl)
{
    gl->DeleteFramebuffers(1, &target->framebuffer);
    gl->DeleteTextures(1, &target->texture);
}
