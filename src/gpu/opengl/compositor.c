/* The OpenGL compositor: the extra draw, and the copy between framebuffers. */
#include <lookback/opengl_compositor.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "compose/overlay.h"
#include "gpu/opengl/frame.h"
#include "gpu/opengl/overlay.h"
#include "gpu/opengl/program.h"

#include <stdlib.h>

#include "lb_gl_color_glsl.glsl.h"
#include "lb_gl_draw_list_glsl.glsl.h"
#include "lb_gl_overlay_glsl.glsl.h"
#include "lb_gl_screen_fragment_glsl.glsl.h"
#include "lb_gl_screen_vertex_glsl.glsl.h"

struct lookback_opengl_compositor {
    struct lb_gl gl;
    struct lb_gl_state state;
    struct program {
        GLuint name;
        bool knows_units;
    } programs[2]; /* without and with the host's textures */
    GLuint no_vertices;
    struct lb_gl_overlay layers, copied;
    struct lb_gl_input input;
};

static lookback_result set_up(lookback_opengl_compositor *compositor)
{
    const struct lb_gl *gl = compositor->state.gl = &compositor->gl;
    for (size_t i = 0; i < LB_COUNT(compositor->programs); i++) {
        const struct lb_gl_shader shaders[] = {
            {GL_VERTEX_SHADER, {lb_gl_draw_list_glsl, lb_gl_screen_vertex_glsl}},
            {GL_FRAGMENT_SHADER,
             {i ? "#define HOST_TEXTURES\n" : "", lb_gl_color_glsl, lb_gl_draw_list_glsl,
              lb_gl_overlay_glsl, lb_gl_screen_fragment_glsl}},
        };
        LB_TRY(lb_gl_create_program(gl, shaders, LB_COUNT(shaders), &compositor->programs[i].name));
    }
    gl->GenVertexArrays(1, &compositor->no_vertices);
    return LOOKBACK_OK;
}

lookback_result lookback_opengl_compositor_create(const lookback_opengl_options *options,
                                                  lookback_opengl_compositor **compositor)
{
    LB_REQUIRE(compositor);
    *compositor = NULL;
    lookback_opengl_options checked;
    LB_TRY(lb_read_sized(&checked, sizeof checked, options, "lookback_opengl_options"));
    struct lb_gl gl;
    LB_TRY(lb_gl_load(&gl, checked.get_proc_address));
    lookback_opengl_compositor *created = calloc(1, sizeof *created);
    if (!created)
        return LB_OUT_OF_MEMORY();
    created->gl = gl;
    const lookback_result result = set_up(created);
    if (result < 0)
        lookback_opengl_compositor_destroy(created);
    else
        *compositor = created;
    return result;
}

static void free_compositor(lookback_opengl_compositor *compositor, const struct lb_gl *gl)
{
    lb_gl_overlay_destroy(&compositor->layers, gl);
    lb_gl_overlay_destroy(&compositor->copied, gl);
    free(compositor);
}

void lookback_opengl_compositor_destroy(lookback_opengl_compositor *compositor)
{
    if (!compositor)
        return;
    const struct lb_gl *gl = &compositor->gl;
    for (size_t i = 0; i < LB_COUNT(compositor->programs); i++)
        gl->DeleteProgram(compositor->programs[i].name);
    gl->DeleteVertexArrays(1, &compositor->no_vertices);
    lb_gl_input_destroy(&compositor->input, gl);
    free_compositor(compositor, gl);
}

void lookback_opengl_compositor_abandon(lookback_opengl_compositor *compositor)
{
    if (compositor)
        free_compositor(compositor, NULL);
}

/* Of the framebuffer that is bound for drawing. */
static lookback_result find_target_storage(const struct lb_gl *gl, enum lb_storage *storage)
{
    LB_TRY(lb_gl_check_complete(gl, GL_DRAW_FRAMEBUFFER));
    const struct lb_gl_channels channels = lb_gl_draw_channels(gl);
    if (!channels.type)
        return LB_FAIL(
            LOOKBACK_ERROR_INVALID,
            "The framebuffer has no image to draw into; choose one with glDrawBuffers().");
    return lb_gl_find_storage(gl, channels, storage);
}

static lookback_result draw_scene(lookback_opengl_compositor *compositor,
                                  struct lb_gl_overlay *overlay, const struct lb_scene *scene,
                                  const struct lb_view *view, bool is_srgb)
{
    const struct lb_gl *gl = &compositor->gl;
    struct lb_gl_state *state = &compositor->state;
    const lookback_result shows = lb_gl_overlay_bind(overlay, state, scene, view);
    if (shows != LOOKBACK_OK)
        return shows;
    struct program *program = &compositor->programs[overlay->list.shown_textures != 0];
    LB_TRY(lb_gl_use_program(state, program->name));
    if (!program->knows_units)
        lb_gl_overlay_name_units(gl, program->name);
    program->knows_units = true;

    lb_gl_bind_vertex_array(state, compositor->no_vertices);
    lb_gl_draw_plainly(state, (GLsizei)view->size.width, (GLsizei)view->size.height);
    LB_TRY(lb_gl_spare_other_draw_buffers(state));
    if (gl->has.srgb_switch)
        lb_gl_switch(state, GL_FRAMEBUFFER_SRGB, is_srgb);
    if (overlay == &compositor->layers)
        lb_gl_blend_over(state);
    gl->DrawArrays(GL_TRIANGLES, 0, 3 * (GLsizei)overlay->list.triangle_count);
    return LOOKBACK_OK;
}

static lookback_result draw(lookback_opengl_compositor *compositor, const struct lb_scene *scene,
                            struct lb_view *view, const lookback_opengl_target *target)
{
    if (!lb_any_layer_shows(scene, view))
        return LOOKBACK_SKIPPED;
    enum lb_storage storage;
    LB_TRY(lb_gl_check_not_in_list(&compositor->gl));
    LB_TRY(find_target_storage(&compositor->gl, &storage));
    lb_view_set_color(view, storage, target->color, target->white_nits);
    return draw_scene(compositor, &compositor->layers, scene, view, storage == LB_STORAGE_SRGB);
}

lookback_result lookback_opengl_compositor_draw(lookback_opengl_compositor *compositor,
                                                lookback_overlay *overlay,
                                                const lookback_opengl_target *target)
{
    LB_REQUIRE(compositor);
    LB_REQUIRE(overlay);
    LB_REQUIRE(target);
    lookback_opengl_target checked;
    struct lb_view view;
    LB_TRY(lb_read_sized(&checked, sizeof checked, target, "lookback_opengl_target"));
    LB_TRY(lb_check_reserved(checked.reserved, "lookback_opengl_target"));
    LB_TRY(lb_screen_view(&view, (struct lb_size){checked.width, checked.height}, checked.flags));
    LB_TRY(lb_view_set_color(&view, LB_STORAGE_UNORM, checked.color, checked.white_nits));
    LB_TRY(lb_read_textures(view.textures, checked.textures, checked.texture_count));
    const struct lb_scene *scene = lb_overlay_hold(overlay);
    const lookback_result result = draw(compositor, scene, &view, &checked);
    lb_scene_drop(scene);
    lb_gl_restore(&compositor->state);
    return result;
}

static lookback_result copy_image(lookback_opengl_compositor *compositor,
                                  const lookback_opengl_copy *copy, struct lb_copy_drawing *drawing)
{
    const struct lb_gl *gl = &compositor->gl;
    const lookback_opengl_frame source = {.framebuffer = copy->source.framebuffer,
                                          .width = copy->source.width,
                                          .height = copy->source.height};
    enum lb_storage from, to;
    LB_TRY(lb_gl_check_not_in_list(gl));
    LB_TRY(lb_gl_check_framebuffer(gl, copy->destination.framebuffer));
    LB_TRY(lb_gl_input_bind(&compositor->input, &compositor->state, &source, &from));
    lb_gl_bind_framebuffer(&compositor->state, GL_DRAW_FRAMEBUFFER, copy->destination.framebuffer);
    LB_TRY(find_target_storage(gl, &to));
    lb_copy_set_storage(drawing, from, to);
    drawing->view.textures[0].handle = compositor->input.copy.texture;
    return draw_scene(compositor, &compositor->copied, &drawing->scene, &drawing->view,
                      to == LB_STORAGE_SRGB);
}

lookback_result lookback_opengl_compositor_copy(lookback_opengl_compositor *compositor,
                                                const lookback_opengl_copy *copy)
{
    LB_REQUIRE(compositor);
    LB_REQUIRE(copy);
    lookback_opengl_copy checked;
    struct lb_copy_drawing drawing;
    LB_TRY(lb_read_sized(&checked, sizeof checked, copy, "lookback_opengl_copy"));
    const struct lb_copy described = LB_COPY_OF(&checked);
    LB_TRY(lb_copy_describe(&drawing, &described));
    const lookback_result result = copy_image(compositor, &checked, &drawing);
    lb_gl_restore(&compositor->state);
    return result;
}
