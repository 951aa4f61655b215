/* A group of a plan is a framebuffer, with a draw buffer for each attachment. */
#include <lookback/opengl_effects.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "compose/effect_report.h"
#include "gpu/opengl/effect_program.h"
#include "gpu/opengl/effect_texture.h"

#include <stdlib.h>

struct lookback_opengl_effects {
    struct lb_gl gl;
    struct lb_gl_state state;
    struct lb_effect_chain chain;
    struct lb_effect_plan plan;
    lookback_effect_plan report;
    GLuint vertex_array, sampler;
    struct lb_gl_effect_texture textures[LB_EFFECT_STORES]; /* the host's only during a run */
    GLuint framebuffers[LB_EFFECT_PASSES];                  /* by group */
    struct lb_gl_effect_program programs[LB_EFFECT_PASSES]; /* by step */
};

static struct lb_effect_limits limits_of(const struct lb_gl *gl)
{
    if (!gl->has.framebuffer_fetch)
        return (struct lb_effect_limits){"OpenGL textures"};
    const GLint buffers = lb_gl_integer(gl, GL_MAX_DRAW_BUFFERS);
    const GLint attachments = lb_gl_integer(gl, GL_MAX_COLOR_ATTACHMENTS);
    const uint32_t most = LB_CLAMP(LB_MIN(buffers, attachments), 1, LB_GL_MOST_DRAW_BUFFERS);
    return (struct lb_effect_limits){"OpenGL ES framebuffer fetch", LB_EFFECT_SLOTS, most};
}

enum attaching { ATTACH_OURS, ATTACH_LENT, DETACH_LENT };

/* Binds the group's framebuffer. */
static void attach(lookback_opengl_effects *effects, uint32_t index, enum attaching which)
{
    const struct lb_effect_group *group = &effects->plan.groups[index];
    lb_gl_bind_framebuffer(&effects->state, GL_DRAW_FRAMEBUFFER, effects->framebuffers[index]);
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const uint32_t store = group->attachments[i].store;
        const struct lb_gl_effect_texture texture = effects->textures[store];
        if ((store < effects->chain.lent_count) == (which != ATTACH_OURS))
            effects->gl.FramebufferTexture2D(
                GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, texture.target,
                which == DETACH_LENT ? 0 : texture.name, which == DETACH_LENT ? 0 : texture.level);
    }
}

/* ---- Creating ---- */

static lookback_result create_group(lookback_opengl_effects *effects, uint32_t index)
{
    const struct lb_gl *gl = &effects->gl;
    const struct lb_effect_group *group = &effects->plan.groups[index];
    GLenum buffers[LB_GL_MOST_DRAW_BUFFERS];
    for (uint32_t i = 0; i < LB_COUNT(buffers); i++)
        buffers[i] = GL_COLOR_ATTACHMENT0 + i;
    gl->GenFramebuffers(1, &effects->framebuffers[index]);
    attach(effects, index, ATTACH_OURS);
    gl->DrawBuffers((GLsizei)group->attachment_count, buffers);
    for (uint32_t step = group->first; step < group->end; step++)
        LB_TRY(lb_gl_effect_program_create(&effects->state, &effects->chain, group,
                                           &effects->plan.steps[step], &effects->programs[step]));
    return LOOKBACK_OK;
}

static lookback_result build(lookback_opengl_effects *effects, const lookback_effect_chain *chain)
{
    const struct lb_gl *gl = &effects->gl;
    const struct lb_effect_plan *plan = &effects->plan;
    LB_TRY(lb_effect_read_chain(&effects->chain, chain));
    LB_TRY(lb_effect_plan(&effects->plan, &effects->chain, limits_of(gl)));
    LB_TRY(lb_effect_report(&effects->report, &effects->chain, plan));
    for (uint32_t i = 0; i < plan->store_count; i++)
        LB_TRY(lb_gl_effect_check_image(gl, &plan->stores[i].image));
    for (uint32_t i = effects->chain.lent_count; i < plan->store_count; i++) {
        const struct lb_effect_image *image = &plan->stores[i].image;
        LB_TRY(lb_gl_effect_texture_create(&effects->state, image, &effects->textures[i]));
        effects->report.memory_bytes += lb_effect_image_bytes(image);
    }
    for (uint32_t i = 0; i < plan->group_count; i++)
        LB_TRY(create_group(effects, i));

    gl->GenVertexArrays(1, &effects->vertex_array);
    gl->GenSamplers(1, &effects->sampler);
    gl->SamplerParameteri(effects->sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->SamplerParameteri(effects->sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(effects->sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return LOOKBACK_OK;
}

lookback_result lookback_opengl_effects_create(const lookback_opengl_options *options,
                                               const lookback_effect_chain *chain,
                                               lookback_opengl_effects **effects)
{
    LB_REQUIRE(effects);
    *effects = NULL;
    LB_REQUIRE(options);
    LB_REQUIRE(chain);
    lookback_opengl_options copy;
    LB_TRY(lb_read_sized(&copy, sizeof copy, options, "lookback_opengl_options"));
    struct lb_gl gl;
    LB_TRY(lb_gl_load(&gl, copy.get_proc_address));
    LB_TRY(lb_gl_check_not_in_list(&gl));

    lookback_opengl_effects *made = calloc(1, sizeof *made);
    if (!made)
        return LB_OUT_OF_MEMORY();
    made->gl = gl;
    made->state.gl = &made->gl;
    const lookback_result result = build(made, chain);
    lb_gl_restore(&made->state);
    if (result == LOOKBACK_OK)
        *effects = made;
    else
        lookback_opengl_effects_destroy(made);
    return result;
}

void lookback_opengl_effects_destroy(lookback_opengl_effects *effects)
{
    if (!effects)
        return;
    const struct lb_gl *gl = &effects->gl;
    for (uint32_t i = 0; i < effects->plan.step_count; i++)
        gl->DeleteProgram(effects->programs[i].name);
    gl->DeleteFramebuffers((GLsizei)effects->plan.group_count, effects->framebuffers);
    for (uint32_t i = effects->chain.lent_count; i < effects->plan.store_count; i++)
        gl->DeleteTextures(1, &effects->textures[i].name);
    gl->DeleteSamplers(1, &effects->sampler);
    gl->DeleteVertexArrays(1, &effects->vertex_array);
    lookback_opengl_effects_abandon(effects);
}

void lookback_opengl_effects_abandon(lookback_opengl_effects *effects)
{
    if (effects)
        free((char *)effects->report.text);
    free(effects);
}

lookback_result lookback_opengl_effects_get_plan(const lookback_opengl_effects *effects,
                                                 lookback_effect_plan *plan)
{
    LB_REQUIRE(effects);
    return lb_write_sized(plan, &effects->report, sizeof effects->report, "lookback_effect_plan");
}

/* ---- Running ---- */

static lookback_result borrow(lookback_opengl_effects *effects, const uint32_t *textures)
{
    for (uint32_t i = 0; i < effects->chain.lent_count; i++) {
        LB_TRY(lb_gl_effect_texture_borrow(&effects->state, &effects->chain.images[i], i,
                                           textures[i], &effects->textures[i]));
        for (uint32_t other = 0; other < i; other++)
            if (textures[other] == textures[i])
                return lb_effect_refuse_same(other, i);
    }
    return LOOKBACK_OK;
}

static bool has_lent_attachment(const lookback_opengl_effects *effects, uint32_t index)
{
    const struct lb_effect_group *group = &effects->plan.groups[index];
    for (uint32_t i = 0; i < group->attachment_count; i++)
        if (group->attachments[i].store < effects->chain.lent_count)
            return true;
    return false;
}

static lookback_result attach_lent(lookback_opengl_effects *effects)
{
    for (uint32_t i = 0; i < effects->plan.group_count; i++) {
        if (!has_lent_attachment(effects, i))
            continue;
        attach(effects, i, ATTACH_LENT);
        const GLenum status = effects->gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
        if (!status)
            return LB_GL_LOST();
        if (status != GL_FRAMEBUFFER_COMPLETE)
            return LB_FAIL(LOOKBACK_ERROR_INVALID,
                           "OpenGL cannot draw into a texture that the chain writes (status 0x%X). "
                           "Check its format, and that its sample locations are fixed.",
                           status);
    }
    return LOOKBACK_OK;
}

/* What tells a tile-based GPU not to load an attachment, or afterwards not to store it. */
static void invalidate(const struct lb_gl *gl, const struct lb_effect_group *group, bool afterwards)
{
    GLenum names[LB_GL_MOST_DRAW_BUFFERS];
    GLsizei count = 0;
    for (uint32_t i = 0; i < group->attachment_count; i++)
        if (!(afterwards ? group->attachments[i].kept : group->attachments[i].loaded))
            names[count++] = GL_COLOR_ATTACHMENT0 + i;
    if (gl->es && count)
        gl->InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, count, names);
}

static void draw(lookback_opengl_effects *effects, uint32_t index,
                 struct lb_effect_constants *constants)
{
    const struct lb_gl *gl = &effects->gl;
    const struct lb_gl_effect_program *program = &effects->programs[index];
    gl->UseProgram(program->name);
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
        const struct lb_effect_source source = effects->plan.steps[index].sources[slot];
        if (!source.used || source.fetched)
            continue;
        const struct lb_gl_effect_texture *texture = &effects->textures[source.store];
        lb_gl_bind_texture(&effects->state, slot, texture->target, texture->name);
        lb_gl_bind_sampler(&effects->state, slot,
                           texture->target == GL_TEXTURE_2D ? effects->sampler : 0);
    }
    if (gl->has.multisampled_textures)
        lb_gl_switch(&effects->state, GL_SAMPLE_MASK, program->draws > 1);
    for (uint32_t sample = 0; sample < program->draws; sample++) {
        if (program->draws > 1)
            lb_gl_mask_samples(&effects->state, 1U << sample);
        constants->sample = (float)sample;
        gl->Uniform4fv(program->constants, sizeof *constants / sizeof(GLfloat[4]),
                       (const GLfloat *)constants);
        gl->DrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static lookback_result draw_all(lookback_opengl_effects *effects,
                                struct lb_effect_constants *constants)
{
    const struct lb_gl *gl = &effects->gl;
    struct lb_gl_state *state = &effects->state;
    LB_TRY(lb_gl_use_program(state, effects->programs[0].name));
    lb_gl_bind_vertex_array(state, effects->vertex_array);
    /* The host's sampler might not suit the texture that was last checked on this unit. */
    lb_gl_bind_sampler(state, 0, 0);
    if (gl->has.srgb_switch)
        lb_gl_switch(state, GL_FRAMEBUFFER_SRGB, true);
    /* The host may have written a texture as an image. */
    if (gl->has.compute)
        gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);

    struct lb_size size = {0};
    for (uint32_t i = 0; i < effects->plan.group_count; i++) {
        const struct lb_effect_group *group = &effects->plan.groups[i];
        lb_gl_bind_framebuffer(state, GL_DRAW_FRAMEBUFFER, effects->framebuffers[i]);
        if (group->size.width != size.width || group->size.height != size.height)
            lb_gl_draw_plainly(state, (GLsizei)group->size.width, (GLsizei)group->size.height);
        size = group->size;
        lb_gl_draw_to_all(state, group->attachment_count);
        invalidate(gl, group, false);
        for (uint32_t step = group->first; step < group->end; step++)
            draw(effects, step, &constants[effects->plan.steps[step].pass]);
        invalidate(gl, group, true);
    }
    return LOOKBACK_OK;
}

lookback_result lookback_opengl_effects_run(lookback_opengl_effects *effects,
                                            const uint32_t *textures, uint32_t count,
                                            const lookback_effect_run *run)
{
    LB_REQUIRE(effects);
    LB_REQUIRE(textures);
    LB_TRY(lb_effect_check_lent(&effects->chain, count));
    struct lb_effect_constants constants[LB_EFFECT_PASSES];
    LB_TRY(lb_effect_read_run(&effects->chain, run, constants));
    LB_TRY(lb_gl_check_not_in_list(&effects->gl));

    lookback_result result = borrow(effects, textures);
    if (result == LOOKBACK_OK) {
        result = attach_lent(effects);
        if (result == LOOKBACK_OK)
            result = draw_all(effects, constants);
        /* An attached texture would outlive its deletion. */
        for (uint32_t i = 0; i < effects->plan.group_count; i++)
            if (has_lent_attachment(effects, i))
                attach(effects, i, DETACH_LENT);
    }
    lb_gl_restore(&effects->state);
    return result;
}
