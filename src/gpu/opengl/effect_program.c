#include "gpu/opengl/effect_program.h"

#include "base/array.h"
#include "base/numbers.h"
#include "gpu/opengl/program.h"

#include "lb_gl_built_in_glsl.glsl.h"
#include "lb_gl_cover_vert.glsl.h"
#include "lb_gl_effects_glsl.glsl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FETCH "#extension GL_EXT_shader_framebuffer_fetch : require\n"

static bool is_multisampled(const struct lb_effect_chain *chain, const struct lb_effect_step *step,
                            uint32_t slot)
{
    return chain->images[chain->passes[step->pass].slots[slot].image].samples > 1;
}

/* One that another context would fetch is hidden, so that a shader works on both or on neither. */
static const char *sampler_name(const struct lb_effect_pass *pass, uint32_t slot)
{
    return pass->slots[slot].access == LB_EFFECT_EITHER ? "lookback_hidden" : "lookback_texture";
}

/* All the group's attachments are drawn into at once, so a step writes the others back. It
 * multiplies them by a one that the compiler cannot see: Mesa removes a plain assignment, and then
 * leaves rubbish in the attachment. */
static void declare(struct lb_bytes *text, const struct lb_effect_chain *chain,
                    const struct lb_effect_group *group, const struct lb_effect_step *step)
{
    const struct lb_effect_pass *pass = &chain->passes[step->pass];
    for (uint32_t i = 0; i < group->attachment_count; i++)
        lb_append_format(text, "layout(location = %u) %s vec4 lookback_attachment%u;\n", i,
                         group->attachment_count > 1 ? "inout" : "out", i);
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
        const struct lb_effect_source source = step->sources[slot];
        const char *sampler = sampler_name(pass, slot);
        if (source.fetched)
            lb_append_format(text, "vec4 lookback_input%u() { return lookback_attachment%u; }\n",
                             slot, source.attachment);
        else if (source.used)
            lb_append_format(text,
                             "uniform sampler2D%s %s%u;\n"
                             "vec4 lookback_input%u() { return lookback_read(%s%u); }\n",
                             is_multisampled(chain, step, slot) ? "MS" : "", sampler, slot, slot,
                             sampler, slot);
    }
    lb_append_format(text, "void main()\n{\n");
    for (uint32_t i = 0; i < group->attachment_count; i++)
        if (i != step->output)
            lb_append_format(text, "lookback_attachment%u *= sign(lookback_size().x);\n", i);
    lb_append_format(text, "lookback_attachment%u = lookback_effect();\n}\n%s#line 1\n",
                     step->output,
                     pass->effect == LOOKBACK_EFFECT_MERGE ? "#define TWO_INPUTS\n" : "");
    lb_append(text, "", 1);
}

static lookback_result compile(const struct lb_gl *gl, const struct lb_effect_chain *chain,
                               const struct lb_effect_group *group,
                               const struct lb_effect_step *step, GLuint *name)
{
    const struct lb_effect_pass *pass = &chain->passes[step->pass];
    const bool own = pass->effect == LOOKBACK_EFFECT_SHADER;
    const char *effect = own ? pass->glsl : lb_gl_built_in_glsl;
    if (!effect)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "On OpenGL, %s needs `glsl`.", pass->title);
    if (strncmp(effect, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        effect += strlen(BYTE_ORDER_MARK);

    const char *version = !gl->es                         ? "#version 330\n"
                          : gl->has.multisampled_textures ? "#version 310 es\n"
                                                          : "#version 300 es\n";
    char directives[sizeof FETCH + 32];
    snprintf(directives, sizeof directives, "%s%s", version,
             group->attachment_count > 1 ? FETCH : "");
    struct lb_bytes text = {0};
    declare(&text, chain, group, step);
    const struct lb_gl_shader shaders[] = {
        {GL_VERTEX_SHADER, {lb_gl_cover_vert}, .directives = version},
        {GL_FRAGMENT_SHADER,
         {lb_gl_effects_glsl, (const char *)text.items, effect},
         .directives = directives},
    };
    const lookback_result result = text.failed
                                       ? LB_OUT_OF_MEMORY()
                                       : lb_gl_create_program(gl, shaders, LB_COUNT(shaders), name);
    free(text.items);
    if (result < 0 && own && *name)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s\nThe shader is that of %s.",
                       lookback_error_message(), pass->title);
    return result;
}

lookback_result lb_gl_effect_program_create(struct lb_gl_state *state,
                                            const struct lb_effect_chain *chain,
                                            const struct lb_effect_group *group,
                                            const struct lb_effect_step *step,
                                            struct lb_gl_effect_program *program)
{
    const struct lb_gl *gl = state->gl;
    const struct lb_effect_pass *pass = &chain->passes[step->pass];
    LB_TRY(compile(gl, chain, group, step, &program->name));
    LB_TRY(lb_gl_use_program(state, program->name));
    program->constants = gl->GetUniformLocation(program->name, "lookback_constants");
    bool needs_index = pass->effect == LOOKBACK_EFFECT_SHADER;
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
        if (!step->sources[slot].used || step->sources[slot].fetched)
            continue;
        char name[32];
        snprintf(name, sizeof name, "%s%u", sampler_name(pass, slot), slot);
        gl->Uniform1i(gl->GetUniformLocation(program->name, name), (GLint)slot);
        needs_index |= is_multisampled(chain, step, slot);
    }
    program->draws = needs_index ? group->samples : 1;
    return LOOKBACK_OK;
}
