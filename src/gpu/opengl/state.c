#include "gpu/opengl/state.h"

#include "base/numbers.h"

/* A new entry to fill with the host's value, or null if that is noted already. */
static struct lb_gl_change *note(struct lb_gl_state *state, lb_gl_undo *undo, GLenum name)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->changes[i].undo == undo && state->changes[i].name == name)
            return NULL;
    struct lb_gl_change *change = &state->changes[state->count++];
    *change = (struct lb_gl_change){.undo = undo, .name = name};
    return change;
}

static void note_value(struct lb_gl_state *state, lb_gl_undo *undo, GLenum name, GLint value)
{
    struct lb_gl_change *change = note(state, undo, name);
    if (change)
        change->integers[0] = value;
}

static void note_query(struct lb_gl_state *state, lb_gl_undo *undo, GLenum name, GLenum query)
{
    struct lb_gl_change *change = note(state, undo, name);
    if (change)
        state->gl->GetIntegerv(query, change->integers);
}

void lb_gl_restore(struct lb_gl_state *state)
{
    while (state->count > 0) {
        const struct lb_gl_change *change = &state->changes[--state->count];
        change->undo(state, change);
    }
}

/* ---- Switches ---- */

/* Without an index, these would change every draw buffer or viewport, and NVIDIA would answer for
 * any of them. */
static bool is_indexed(const struct lb_gl *gl, GLenum capability)
{
    return (capability == GL_BLEND && gl->has.indexed_blending) ||
           (capability == GL_SCISSOR_TEST && gl->has.viewport_arrays);
}

static void set_switch(const struct lb_gl *gl, GLenum capability, bool on)
{
    if (is_indexed(gl, capability))
        (on ? gl->Enablei : gl->Disablei)(capability, 0);
    else
        (on ? gl->Enable : gl->Disable)(capability);
}

static void undo_switch(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    set_switch(state->gl, change->name, change->integers[0]);
}

void lb_gl_switch(struct lb_gl_state *state, GLenum capability, bool on)
{
    const struct lb_gl *gl = state->gl;
    if ((is_indexed(gl, capability) ? gl->IsEnabledi(capability, 0) : gl->IsEnabled(capability)) ==
        on)
        return;
    note_value(state, undo_switch, capability, !on);
    set_switch(state->gl, capability, on);
}

/* ---- Bindings ---- */

static void undo_framebuffer(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->BindFramebuffer(change->name, (GLuint)change->integers[0]);
}

void lb_gl_bind_framebuffer(struct lb_gl_state *state, GLenum target, GLuint framebuffer)
{
    note_query(state, undo_framebuffer, target,
               target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                             : GL_DRAW_FRAMEBUFFER_BINDING);
    state->gl->BindFramebuffer(target, framebuffer);
}

/* The binding was noted first, so it is put back after this. */
static void undo_read_buffer(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    state->gl->ReadBuffer((GLenum)change->integers[0]);
}

void lb_gl_read_default_from(struct lb_gl_state *state, GLenum buffer)
{
    note_query(state, undo_read_buffer, GL_READ_BUFFER, GL_READ_BUFFER);
    state->gl->ReadBuffer(buffer);
}

static void undo_buffer(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->BindBuffer(change->name, (GLuint)change->integers[0]);
}

static GLenum binding_of(GLenum target)
{
    switch (target) {
    case GL_PIXEL_PACK_BUFFER:
        return GL_PIXEL_PACK_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER:
        return GL_PIXEL_UNPACK_BUFFER_BINDING;
    case GL_QUERY_BUFFER:
        return GL_QUERY_BUFFER_BINDING;
    case GL_TEXTURE_2D:
        return GL_TEXTURE_BINDING_2D;
    case GL_TEXTURE_2D_MULTISAMPLE:
        return GL_TEXTURE_BINDING_2D_MULTISAMPLE;
    default:
        return GL_SHADER_STORAGE_BUFFER_BINDING;
    }
}

void lb_gl_bind_buffer(struct lb_gl_state *state, GLenum target, GLuint buffer)
{
    note_query(state, undo_buffer, target, binding_of(target));
    state->gl->BindBuffer(target, buffer);
}

static void undo_storage(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    const GLuint buffer = (GLuint)change->range.buffer;
    if (change->range.size)
        state->gl->BindBufferRange(change->name, 0, buffer, (GLintptr)change->range.start,
                                   (GLsizeiptr)change->range.size);
    else
        state->gl->BindBufferBase(change->name, 0, buffer);
}

void lb_gl_bind_storage(struct lb_gl_state *state, GLuint buffer)
{
    const struct lb_gl *gl = state->gl;
    /* Binding to an index binds to the target as well. */
    note_query(state, undo_buffer, GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING);
    struct lb_gl_change *change = note(state, undo_storage, GL_SHADER_STORAGE_BUFFER);
    if (change) {
        change->range.start = change->range.size = 0;
        gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &change->range.buffer);
    }
    if (change && change->range.buffer) {
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 0, &change->range.start);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, 0, &change->range.size);
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
}

static void activate(struct lb_gl_state *state, GLuint unit)
{
    if (state->active_unit != GL_TEXTURE0 + unit)
        state->gl->ActiveTexture(GL_TEXTURE0 + unit);
    state->active_unit = GL_TEXTURE0 + unit;
}

static void undo_unit(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    activate(state, (GLuint)change->integers[0] - GL_TEXTURE0);
}

static void borrow_unit(struct lb_gl_state *state, GLuint unit)
{
    struct lb_gl_change *change = note(state, undo_unit, GL_ACTIVE_TEXTURE);
    if (change) {
        change->integers[0] = lb_gl_integer(state->gl, GL_ACTIVE_TEXTURE);
        state->active_unit = (GLenum)change->integers[0];
    }
    activate(state, unit);
}

/* A texture's change is named by its target, with its unit above that. */
enum { UNIT_SHIFT = 16 };

static void undo_texture(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    activate(state, change->name >> UNIT_SHIFT);
    state->gl->BindTexture(change->name % (1U << UNIT_SHIFT), (GLuint)change->integers[0]);
}

void lb_gl_bind_texture(struct lb_gl_state *state, GLuint unit, GLenum target, GLuint texture)
{
    borrow_unit(state, unit);
    note_query(state, undo_texture, unit << UNIT_SHIFT | target, binding_of(target));
    state->gl->BindTexture(target, texture);
}

static void undo_sampler(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->BindSampler(change->name, (GLuint)change->integers[0]);
}

void lb_gl_bind_sampler(struct lb_gl_state *state, GLuint unit, GLuint sampler)
{
    borrow_unit(state, unit);
    note_query(state, undo_sampler, unit, GL_SAMPLER_BINDING);
    state->gl->BindSampler(unit, sampler);
}

static void undo_vertex_array(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->BindVertexArray((GLuint)change->integers[0]);
}

void lb_gl_bind_vertex_array(struct lb_gl_state *state, GLuint array)
{
    note_query(state, undo_vertex_array, GL_VERTEX_ARRAY_BINDING, GL_VERTEX_ARRAY_BINDING);
    state->gl->BindVertexArray(array);
}

/* ---- The program ---- */

static void undo_pause(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    (void)change;
    state->gl->ResumeTransformFeedback();
}

static void undo_program(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->UseProgram((GLuint)change->integers[0]);
    lb_gl_subroutines_restore(&state->subroutines, state->gl);
}

/* A program stays in use after it is deleted or fails to link again, but only until it is left. */
static bool can_return_to(const struct lb_gl *gl, GLuint program)
{
    GLint deleted = GL_FALSE, linked = GL_TRUE;
    if (program) {
        gl->GetProgramiv(program, GL_DELETE_STATUS, &deleted);
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    return linked && !deleted;
}

lookback_result lb_gl_use_program(struct lb_gl_state *state, GLuint program)
{
    const struct lb_gl *gl = state->gl;
    const GLint current = lb_gl_integer(gl, GL_CURRENT_PROGRAM);
    if (!can_return_to(gl, (GLuint)current))
        return LB_FAIL(LOOKBACK_ERROR_BUSY,
                       "The OpenGL program in use is deleted or no longer linked, so it could not "
                       "be restored afterwards.");
    if (gl->has.feedback_pause && lb_gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !lb_gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED)) {
        note(state, undo_pause, GL_TRANSFORM_FEEDBACK_PAUSED);
        gl->PauseTransformFeedback();
    }
    struct lb_gl_change *change = note(state, undo_program, GL_CURRENT_PROGRAM);
    if (change) {
        change->integers[0] = current;
        lb_gl_subroutines_save(&state->subroutines, gl, (GLuint)current);
    }
    gl->UseProgram(program);
    /* Plain OpenGL 3.3 can neither report transform feedback nor pause it. */
    if (!gl->has.feedback_pause && (GLuint)lb_gl_integer(gl, GL_CURRENT_PROGRAM) != program)
        return LB_FAIL(LOOKBACK_ERROR_BUSY,
                       "This context cannot pause transform feedback; end it first.");
    return LOOKBACK_OK;
}

/* ---- Drawing ---- */

static void set_viewport(const struct lb_gl *gl, const GLfloat box[4])
{
    if (gl->has.viewport_arrays)
        gl->ViewportIndexedf(0, box[0], box[1], box[2], box[3]);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

static void undo_viewport(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    set_viewport(state->gl, change->floats);
}

static void set_color_mask(const struct lb_gl *gl, const GLboolean mask[4])
{
    if (gl->has.indexed_blending)
        gl->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else
        gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

static void undo_color_mask(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    set_color_mask(state->gl, change->booleans);
}

static void undo_polygon_mode(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)change->integers[0]);
    if (state->gl->compatibility)
        state->gl->PolygonMode(GL_BACK, (GLenum)change->integers[1]);
}

static void undo_clip_origin(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->ClipControl(GL_UPPER_LEFT, (GLenum)change->integers[0]);
}

static void put_origin_at_bottom(struct lb_gl_state *state)
{
    const struct lb_gl *gl = state->gl;
    if (!gl->has.clip_control || lb_gl_integer(gl, GL_CLIP_ORIGIN) != GL_UPPER_LEFT)
        return;
    note_query(state, undo_clip_origin, GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE);
    gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

void lb_gl_draw_plainly(struct lb_gl_state *state, GLsizei width, GLsizei height)
{
    const struct lb_gl *gl = state->gl;
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CULL_FACE,
                                      GL_DEPTH_TEST,
                                      GL_STENCIL_TEST,
                                      GL_DITHER,
                                      GL_RASTERIZER_DISCARD,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_COVERAGE,
                                      GL_SCISSOR_TEST};
    for (size_t i = 0; i < LB_COUNT(switches); i++)
        lb_gl_switch(state, switches[i], false);
    for (GLint i = 0; i < gl->clip_distances; i++)
        lb_gl_switch(state, GL_CLIP_DISTANCE0 + (GLenum)i, false);
    put_origin_at_bottom(state);
    if (gl->has.multisample_switches) {
        lb_gl_switch(state, GL_MULTISAMPLE, true);
        lb_gl_switch(state, GL_SAMPLE_ALPHA_TO_ONE, false);
    }
    if (gl->has.multisampled_textures)
        lb_gl_switch(state, GL_SAMPLE_MASK, false);
    if (!gl->es) {
        /* Before OpenGL 4.5, and on NVIDIA, this applies to glDrawArrays() too. */
        lb_gl_switch(state, GL_PRIMITIVE_RESTART, false);
        lb_gl_switch(state, GL_COLOR_LOGIC_OP, false);
        lb_gl_switch(state, GL_POLYGON_SMOOTH, false);
        note_query(state, undo_polygon_mode, GL_POLYGON_MODE, GL_POLYGON_MODE);
        gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    if (gl->compatibility) {
        lb_gl_switch(state, GL_ALPHA_TEST, false);
        lb_gl_switch(state, GL_POLYGON_STIPPLE, false);
    }

    struct lb_gl_change *change = note(state, undo_color_mask, GL_COLOR_WRITEMASK);
    if (change)
        gl->GetBooleanv(GL_COLOR_WRITEMASK, change->booleans);
    set_color_mask(gl, (const GLboolean[]){GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    change = note(state, undo_viewport, GL_VIEWPORT);
    if (change)
        gl->GetFloatv(GL_VIEWPORT, change->floats);
    set_viewport(gl, (const GLfloat[]){0, 0, (GLfloat)width, (GLfloat)height});
}

static void undo_other_color_mask(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    const GLboolean *mask = change->booleans;
    state->gl->ColorMaski(change->name, mask[0], mask[1], mask[2], mask[3]);
}

static void mask_other(struct lb_gl_state *state, GLuint index, GLboolean written)
{
    struct lb_gl_change *change = note(state, undo_other_color_mask, index);
    GLint mask[4] = {0};
    state->gl->GetIntegeri_v(GL_COLOR_WRITEMASK, index, mask);
    for (size_t channel = 0; change && channel < 4; channel++)
        change->booleans[channel] = mask[channel] != 0;
    state->gl->ColorMaski(index, written, written, written, written);
}

lookback_result lb_gl_spare_other_draw_buffers(struct lb_gl_state *state)
{
    const struct lb_gl *gl = state->gl;
    const GLint count = LB_MIN(lb_gl_integer(gl, GL_MAX_DRAW_BUFFERS), LB_GL_MOST_DRAW_BUFFERS);
    for (GLuint i = 1; (GLint)i < count; i++) {
        if (lb_gl_integer(gl, GL_DRAW_BUFFER0 + i) == GL_NONE)
            continue;
        if (!gl->has.indexed_blending)
            return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                           "This context cannot draw into one of several draw buffers; choose one "
                           "with glDrawBuffers().");
        mask_other(state, i, GL_FALSE);
    }
    return LOOKBACK_OK;
}

static void undo_other_blending(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->Enablei(GL_BLEND, change->name);
}

void lb_gl_draw_to_all(struct lb_gl_state *state, GLuint count)
{
    const struct lb_gl *gl = state->gl;
    for (GLuint i = 1; gl->has.indexed_blending && i < count; i++) {
        mask_other(state, i, GL_TRUE);
        if (gl->IsEnabledi(GL_BLEND, i)) {
            note(state, undo_other_blending, i);
            gl->Disablei(GL_BLEND, i);
        }
    }
}

static void undo_sample_mask(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->SampleMaski(0, (GLbitfield)change->integers[0]);
}

void lb_gl_mask_samples(struct lb_gl_state *state, GLbitfield mask)
{
    struct lb_gl_change *change = note(state, undo_sample_mask, GL_SAMPLE_MASK_VALUE);
    if (change)
        state->gl->GetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, change->integers);
    state->gl->SampleMaski(0, mask);
}

static void undo_factors(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    const GLenum *factors = (const GLenum *)change->integers;
    if (state->gl->has.indexed_blend_functions)
        state->gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else
        state->gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

static void undo_equations(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    const struct lb_gl *gl = state->gl;
    const GLenum color = (GLenum)change->integers[0], alpha = (GLenum)change->integers[1];
    /* An advanced equation, such as GL_MULTIPLY_KHR, can be set only for both at once. */
    if (gl->has.indexed_blend_functions && color == alpha)
        gl->BlendEquationi(0, color);
    else if (gl->has.indexed_blend_functions)
        gl->BlendEquationSeparatei(0, color, alpha);
    else if (color == alpha)
        gl->BlendEquation(color);
    else
        gl->BlendEquationSeparate(color, alpha);
}

/* Sets several values by the function that puts them back. */
static void replace(struct lb_gl_state *state, const GLenum *queries, size_t count,
                    struct lb_gl_change wanted)
{
    struct lb_gl_change *change = note(state, wanted.undo, GL_BLEND);
    for (size_t i = 0; change && i < count; i++)
        change->integers[i] = lb_gl_integer(state->gl, queries[i]);
    wanted.undo(state, &wanted);
}

void lb_gl_blend_over(struct lb_gl_state *state)
{
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA};
    static const GLenum equations[] = {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
    lb_gl_switch(state, GL_BLEND, true);
    replace(state, factors, LB_COUNT(factors),
            (struct lb_gl_change){undo_factors, .integers = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                                                             GL_ONE_MINUS_SRC_ALPHA}});
    replace(state, equations, LB_COUNT(equations),
            (struct lb_gl_change){undo_equations, .integers = {GL_FUNC_ADD, GL_FUNC_ADD}});
}

/* ---- Reading and writing pixels ---- */

static void undo_packing(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->PixelStorei(change->name, change->integers[0]);
}

static void set_packing(struct lb_gl_state *state, GLenum name, GLint wanted)
{
    const GLint value = lb_gl_integer(state->gl, name);
    if (value != wanted) {
        note_value(state, undo_packing, name, value);
        state->gl->PixelStorei(name, wanted);
    }
}

static void undo_transfer(struct lb_gl_state *state, const struct lb_gl_change *change)
{
    state->gl->PixelTransferf(change->name, change->floats[0]);
}

static void set_transfer(struct lb_gl_state *state, GLenum name, GLfloat wanted)
{
    GLfloat value = wanted;
    state->gl->GetFloatv(name, &value);
    if (value == wanted)
        return;
    struct lb_gl_change *change = note(state, undo_transfer, name);
    if (change)
        change->floats[0] = value;
    state->gl->PixelTransferf(name, wanted);
}

void lb_gl_read_plainly(struct lb_gl_state *state)
{
    set_packing(state, GL_PACK_ROW_LENGTH, 0);
    set_packing(state, GL_PACK_SKIP_PIXELS, 0);
    set_packing(state, GL_PACK_SKIP_ROWS, 0);
    if (state->gl->has.pack_invert)
        set_packing(state, GL_PACK_INVERT_MESA, 0);
    if (!state->gl->compatibility)
        return;
    static const GLenum scales[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    static const GLenum biases[] = {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS};
    for (size_t i = 0; i < LB_COUNT(scales); i++) {
        set_transfer(state, scales[i], 1);
        set_transfer(state, biases[i], 0);
    }
    set_transfer(state, GL_MAP_COLOR, 0);
}

void lb_gl_write_plainly(struct lb_gl_state *state)
{
    lb_gl_bind_buffer(state, GL_PIXEL_UNPACK_BUFFER, 0);
    set_packing(state, GL_UNPACK_ROW_LENGTH, 0);
    set_packing(state, GL_UNPACK_SKIP_PIXELS, 0);
    set_packing(state, GL_UNPACK_SKIP_ROWS, 0);
    if (!state->gl->es)
        set_packing(state, GL_UNPACK_SWAP_BYTES, 0);
}
