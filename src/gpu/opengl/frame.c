#include "gpu/opengl/frame.h"

#include "base/sized.h"
#include "core/video.h"

lookback_result lb_gl_read_frame(lookback_opengl_frame *frame, const lookback_opengl_frame *given,
                                 const struct lb_gl *gl)
{
    LB_TRY(lb_read_sized(frame, sizeof *frame, given, "lookback_opengl_frame"));
    LB_TRY(lb_check_frame(frame->time_ns, (struct lb_size){frame->width, frame->height},
                          frame->flags));
    LB_TRY(lb_check_reserved(frame->reserved, "lookback_opengl_frame"));
    if (frame->texture && frame->framebuffer)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "lookback_opengl_frame takes a texture or a framebuffer, not both.");
    if (!frame->texture_target)
        frame->texture_target = GL_TEXTURE_2D;
    if (frame->texture_target != GL_TEXTURE_2D &&
        !(frame->texture_target == GL_TEXTURE_2D_MULTISAMPLE && gl->has.multisampled_textures))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "The texture target 0x%X cannot be captured; attach the texture to a "
                       "framebuffer, and capture that.",
                       frame->texture_target);
    struct lb_picture unused;
    return lb_picture_set_color(&unused, LB_STORAGE_UNORM, frame->color, frame->white_nits,
                                frame->peak_nits);
}

lookback_result lb_gl_check_framebuffer(const struct lb_gl *gl, GLuint framebuffer)
{
    if (framebuffer && !gl->IsFramebuffer(framebuffer))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The current context has no framebuffer %u.",
                       framebuffer);
    return LOOKBACK_OK;
}

lookback_result lb_gl_check_complete(const struct lb_gl *gl, GLenum target)
{
    const GLenum status = gl->CheckFramebufferStatus(target);
    if (status == GL_FRAMEBUFFER_COMPLETE)
        return LOOKBACK_OK;
    if (status == GL_FRAMEBUFFER_UNDEFINED)
        return LB_FAIL(
            LOOKBACK_ERROR_INVALID,
            "The context has no default framebuffer; use a framebuffer or a texture of your own.");
    return status ? LB_FAIL(LOOKBACK_ERROR_INVALID,
                            "The frame is not a complete framebuffer: its status is 0x%X.", status)
                  : LB_GL_LOST();
}

/* From the read framebuffer, resolving it if it is multisampled. */
static lookback_result copy(struct lb_gl_input *input, struct lb_gl_state *state,
                            const lookback_opengl_frame *frame, struct lb_gl_channels channels)
{
    const struct lb_gl *gl = state->gl;
    LB_TRY(lb_gl_target_fit(&input->copy, state, (struct lb_size){frame->width, frame->height},
                            lb_gl_format_like(gl, channels)));
    lb_gl_switch(state, GL_SCISSOR_TEST, false);
    lb_gl_switch(state, GL_RASTERIZER_DISCARD, false);
    /* sRGB is decoded and encoded again, which every version agrees on. The switch is off for the
     * rest, since a window may claim to be linear and yet obey it. */
    if (gl->has.srgb_switch)
        lb_gl_switch(state, GL_FRAMEBUFFER_SRGB, channels.srgb);
    const GLint width = (GLint)frame->width, height = (GLint)frame->height;
    lb_gl_bind_framebuffer(state, GL_DRAW_FRAMEBUFFER, input->copy.framebuffer);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    lb_gl_bind_texture(state, 0, GL_TEXTURE_2D, input->copy.texture);
    return LOOKBACK_OK;
}

/* Reads from the buffer that a swap would show, whichever the host last read. */
static struct lb_gl_channels choose_window_buffer(struct lb_gl_state *state)
{
    const struct lb_gl *gl = state->gl;
    const GLenum current = (GLenum)lb_gl_integer(gl, GL_READ_BUFFER);
    bool back = true;
    if (current != GL_BACK) {
        lb_gl_bind_framebuffer(state, GL_DRAW_FRAMEBUFFER, 0);
        /* NVIDIA's pbuffers claim one buffer, and it is the back one. */
        back = gl->es || lb_gl_integer(gl, GL_DOUBLEBUFFER) ||
               lb_gl_integer(gl, GL_DRAW_BUFFER) == GL_BACK ||
               lb_gl_attachment_channels(gl, GL_BACK_LEFT).type;
        lb_gl_read_default_from(state, back ? GL_BACK : GL_FRONT);
    }
    const struct lb_gl_channels channels = lb_gl_attachment_channels(gl, gl->es ? GL_BACK
                                                                         : back ? GL_BACK_LEFT
                                                                                : GL_FRONT_LEFT);
    /* A driver may call the only buffer the back one, but list it as the front. */
    return channels.type || gl->es ? channels : lb_gl_attachment_channels(gl, GL_FRONT_LEFT);
}

static lookback_result bind_framebuffer(struct lb_gl_input *input, struct lb_gl_state *state,
                                        const lookback_opengl_frame *frame,
                                        enum lb_storage *storage)
{
    const struct lb_gl *gl = state->gl;
    LB_TRY(lb_gl_check_framebuffer(gl, frame->framebuffer));
    lb_gl_bind_framebuffer(state, GL_READ_FRAMEBUFFER, frame->framebuffer);
    LB_TRY(lb_gl_check_complete(gl, GL_READ_FRAMEBUFFER));
    const struct lb_gl_channels channels =
        frame->framebuffer
            ? lb_gl_attachment_channels(gl, (GLenum)lb_gl_integer(gl, GL_READ_BUFFER))
            : choose_window_buffer(state);
    if (!channels.type)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "Framebuffer %u has no image to read; choose one with glReadBuffer().",
                       frame->framebuffer);
    LB_TRY(lb_gl_find_storage(gl, channels, storage));
    return copy(input, state, frame, channels);
}

static void hold(struct lb_gl_input *input, struct lb_gl_state *state, GLenum target,
                 GLuint texture, GLint level)
{
    if (!input->holder)
        state->gl->GenFramebuffers(1, &input->holder);
    lb_gl_bind_framebuffer(state, GL_READ_FRAMEBUFFER, input->holder);
    state->gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture,
                                    level);
}

/* An attached texture would outlive its deletion, and an empty framebuffer draws warnings. */
static void let_go(struct lb_gl_state *state, GLenum target)
{
    state->gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, 0, 0);
    lb_gl_bind_framebuffer(state, GL_READ_FRAMEBUFFER, 0);
}

static lookback_result describe_texture(struct lb_gl_input *input, struct lb_gl_state *state,
                                        const lookback_opengl_frame *frame,
                                        struct lb_gl_channels *channels)
{
    const struct lb_gl *gl = state->gl;
    const GLenum target = frame->texture_target;
    GLint level = 0, width = 0, height = 0;
    if (target == GL_TEXTURE_2D)
        gl->GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &level);
    if (!gl->has.texture_queries) {
        hold(input, state, target, frame->texture, level);
        *channels = lb_gl_attachment_channels(gl, GL_COLOR_ATTACHMENT0);
        let_go(state, target);
        return LOOKBACK_OK;
    }
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &width);
    gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &height);
    if ((uint32_t)width != frame->width || (uint32_t)height != frame->height)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The frame is %ux%u, but texture %u is %dx%d.",
                       frame->width, frame->height, frame->texture, width, height);
    *channels = lb_gl_texture_channels(gl, target, level);
    return LOOKBACK_OK;
}

static lookback_result bind_texture(struct lb_gl_input *input, struct lb_gl_state *state,
                                    const lookback_opengl_frame *frame, enum lb_storage *storage)
{
    const struct lb_gl *gl = state->gl;
    const GLenum target = frame->texture_target;
    if (!gl->IsTexture(frame->texture))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The current context has no texture %u.",
                       frame->texture);
    lb_gl_bind_texture(state, 0, target, frame->texture);
    const GLenum binding =
        target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_2D_MULTISAMPLE;
    if ((GLuint)lb_gl_integer(gl, binding) != frame->texture)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "Texture %u is not of the frame's texture_target, 0x%X.", frame->texture,
                       target);
    struct lb_gl_channels channels;
    LB_TRY(describe_texture(input, state, frame, &channels));
    LB_TRY(lb_gl_find_storage(gl, channels, storage));
    /* The host may have written it as an image. */
    if (gl->has.compute)
        gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    if (target == GL_TEXTURE_2D)
        return LOOKBACK_OK;

    hold(input, state, target, frame->texture, 0);
    lookback_result result = lb_gl_check_complete(gl, GL_READ_FRAMEBUFFER);
    if (result == LOOKBACK_OK)
        result = copy(input, state, frame, channels);
    let_go(state, target);
    return result;
}

lookback_result lb_gl_input_bind(struct lb_gl_input *input, struct lb_gl_state *state,
                                 const lookback_opengl_frame *frame, enum lb_storage *storage)
{
    return (frame->texture ? bind_texture : bind_framebuffer)(input, state, frame, storage);
}

void lb_gl_input_destroy(struct lb_gl_input *input, const struct lb_gl *gl)
{
    lb_gl_target_destroy(&input->copy, gl);
    gl->DeleteFramebuffers(1, &input->holder);
}
