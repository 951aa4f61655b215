#include "gpu/opengl/pass.h"

#include "base/numbers.h"
#include "gpu/opengl/program.h"
#include "gpu/planes.h"

#include <string.h>

#include "lb_gl_capture_comp.glsl.h"
#include "lb_gl_capture_frag.glsl.h"
#include "lb_gl_color_glsl.glsl.h"
#include "lb_gl_constants_glsl.glsl.h"
#include "lb_gl_cover_vert.glsl.h"
#include "lb_gl_draw_list_glsl.glsl.h"
#include "lb_gl_overlay_glsl.glsl.h"
#include "lb_gl_picture_glsl.glsl.h"
#include "lb_gl_planes_glsl.glsl.h"
#include "lb_gl_tiles_glsl.glsl.h"

enum { CONSTANT_WORDS = sizeof(struct lb_gl_constants) / sizeof(GLuint) };

static lookback_result create_program(const struct lb_gl *gl, enum lb_gl_variant variant,
                                      struct lb_gl_pass_program *program)
{
    static const char *const switches[LB_GL_AROUND] = {
        [LB_GL_PLAIN] = "const bool SCALED = false, ENCODED = true;\nuniform sampler2D source;\n",
        [LB_GL_UNSCALED] =
            "const bool SCALED = false, ENCODED = false;\nuniform sampler2D source;\n",
        [LB_GL_SCALED] = "const bool SCALED = true, ENCODED = false;\nuniform sampler2D source;\n",
    };
    const bool overlaid = variant >= LB_GL_AROUND, tiles = variant >= LB_GL_TILES;
    const char *defines = variant == LB_GL_TILES_TEXTURED
                              ? "#define OVERLAID\n#define TILES\n#define HOST_TEXTURES\n"
                          : tiles    ? "#define OVERLAID\n#define TILES\n"
                          : overlaid ? "#define OVERLAID\n"
                                     : "";
    const char *source = switches[tiles ? LB_GL_SCALED : variant % LB_GL_AROUND];
    const char *list = overlaid ? lb_gl_draw_list_glsl : "",
               *overlay = tiles ? lb_gl_overlay_glsl : "";
    const struct lb_gl_shader computing[] = {
        {GL_COMPUTE_SHADER,
         {defines, source, lb_gl_color_glsl, list, lb_gl_picture_glsl, overlay,
          lb_gl_constants_glsl,
          "layout(std430, binding = 0) writeonly buffer Surface { uint words[]; };\n",
          tiles ? lb_gl_tiles_glsl : lb_gl_planes_glsl, lb_gl_capture_comp}},
    };
    const struct lb_gl_shader drawing[] = {
        {GL_VERTEX_SHADER, {lb_gl_cover_vert}},
        {GL_FRAGMENT_SHADER,
         {defines, source, lb_gl_color_glsl, list, lb_gl_picture_glsl, overlay,
          lb_gl_constants_glsl, lb_gl_capture_frag}},
    };
    LB_TRY(gl->has.compute
               ? lb_gl_create_program(gl, computing, LB_COUNT(computing), &program->name)
               : lb_gl_create_program(gl, drawing, LB_COUNT(drawing), &program->name));
    program->constants_at = gl->GetUniformLocation(program->name, "constants");
    program->stamp_at = gl->GetUniformLocation(program->name, "stamp");
    return LOOKBACK_OK;
}

lookback_result lb_gl_pass_create(struct lb_gl_pass *pass, const struct lb_gl *gl, bool overlaid)
{
    for (enum lb_gl_variant variant = 0; variant < (overlaid ? LB_GL_VARIANTS : LB_GL_AROUND);
         variant++)
        if (gl->has.compute || variant < LB_GL_AROUND || variant >= LB_GL_TILES)
            LB_TRY(create_program(gl, variant, &pass->programs[variant]));
    gl->GenSamplers(1, &pass->sampler);
    gl->SamplerParameteri(pass->sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->SamplerParameteri(pass->sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(pass->sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (!gl->has.compute)
        gl->GenVertexArrays(1, &pass->no_vertices);
    return LOOKBACK_OK;
}

void lb_gl_pass_destroy(struct lb_gl_pass *pass, const struct lb_gl *gl)
{
    for (size_t i = 0; i < LB_GL_VARIANTS; i++)
        gl->DeleteProgram(pass->programs[i].name);
    gl->DeleteSamplers(1, &pass->sampler);
    gl->DeleteVertexArrays(1, &pass->no_vertices);
    lb_gl_target_destroy(&pass->words, gl);
}

/* The buffer as an RGBA texture. Its rows are the picture's, unless they would be too many. */
static struct lb_size size_in_words(const struct lb_gl *gl, const struct lb_surface *surface)
{
    const uint32_t words = (uint32_t)lb_align_up(surface->size, 4) / 4 + 1;
    uint32_t width = surface->pitches[0] / 4;
    while (words / width >= (uint32_t)LB_MAX(gl->max_texture_size, 1))
        width *= 2;
    return (struct lb_size){width, (words + width - 1) / width};
}

size_t lb_gl_pass_buffer_size(const struct lb_gl *gl, const struct lb_surface *surface)
{
    const struct lb_size words = size_in_words(gl, surface);
    return (size_t)words.width * words.height * 4;
}

static enum lb_gl_variant choose_variant(const struct lb_picture *picture, enum lb_storage storage)
{
    if (lb_picture_is_plain(picture, storage))
        return LB_GL_PLAIN;
    return lb_picture_is_unscaled(picture) ? LB_GL_UNSCALED : LB_GL_SCALED;
}

static void upload_constants(const struct lb_gl *gl, struct lb_gl_pass_program *program,
                             const struct lb_picture *picture, const struct lb_surface *surface)
{
    struct lb_gl_constants constants = {
        .picture = *picture,
        .words_across = size_in_words(gl, surface).width,
        .size = {surface->width, surface->height},
    };
    memcpy(constants.offsets, surface->offsets, sizeof surface->offsets);
    memcpy(constants.pitches, surface->pitches, sizeof surface->pitches);
    GLuint words[CONSTANT_WORDS];
    memcpy(words, &constants, sizeof words);
    if (memcmp(words, program->uploaded, sizeof words) != 0) {
        memcpy(program->uploaded, words, sizeof words);
        gl->Uniform4uiv(program->constants_at, CONSTANT_WORDS / 4, words);
    }
}

static GLuint last_word(const struct lb_gl_buffer *buffer)
{
    return (GLuint)(buffer->size / 4 - 1);
}

static void dispatch(struct lb_gl_state *state, const struct lb_gl_pass_program *program,
                     const struct lb_surface *surface, uint32_t stamp)
{
    const struct lb_gl *gl = state->gl;
    const struct lb_gl_buffer *buffer = surface->native;
    const bool persistent = buffer->transfer == LB_GL_PERSISTENT;
    const struct lb_size groups =
        lb_planes_groups(surface, (struct lb_size){surface->width, surface->height});
    gl->Uniform2ui(program->stamp_at, 0, 0);
    gl->DispatchCompute(groups.width, groups.height, 1);
    if (persistent)
        gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    gl->Uniform2ui(program->stamp_at, last_word(buffer), stamp);
    gl->DispatchCompute(1, 1, 1);
    gl->MemoryBarrier(persistent ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT
                                 : GL_BUFFER_UPDATE_BARRIER_BIT);
}

static lookback_result draw(struct lb_gl_pass *pass, struct lb_gl_state *state,
                            const struct lb_gl_pass_program *program,
                            const struct lb_surface *surface, uint32_t stamp)
{
    const struct lb_gl *gl = state->gl;
    const struct lb_gl_buffer *buffer = surface->native;
    const struct lb_size size = size_in_words(gl, surface);
    const GLsizei width = (GLsizei)size.width, height = (GLsizei)size.height;
    /* Allocating the target would take the texture unit. */
    const GLuint source = (GLuint)lb_gl_integer(gl, GL_TEXTURE_BINDING_2D);
    LB_TRY(lb_gl_target_fit(&pass->words, state, size,
                            (struct lb_gl_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}));
    lb_gl_bind_framebuffer(state, GL_DRAW_FRAMEBUFFER, pass->words.framebuffer);
    lb_gl_bind_texture(state, 0, GL_TEXTURE_2D, source);
    lb_gl_bind_vertex_array(state, pass->no_vertices);
    lb_gl_draw_plainly(state, width, height);
    gl->Uniform2ui(program->stamp_at, last_word(buffer), stamp);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);

    lb_gl_bind_framebuffer(state, GL_READ_FRAMEBUFFER, pass->words.framebuffer);
    lb_gl_bind_buffer(state, GL_PIXEL_PACK_BUFFER, buffer->name);
    lb_gl_read_plainly(state);
    /* The row with the stamp goes on its own, so that it arrives last. */
    const size_t last_row_at = buffer->size - (size_t)size.width * 4;
    gl->ReadPixels(0, 0, width, height - 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->ReadPixels(0, height - 1, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                   (void *)last_row_at); /* NOLINT(performance-no-int-to-ptr): it is an offset */
    return LOOKBACK_OK;
}

static lookback_result use_program(struct lb_gl_pass *pass, struct lb_gl_state *state,
                                   size_t variant, const struct lb_picture *picture,
                                   const struct lb_surface *surface)
{
    struct lb_gl_pass_program *program = &pass->programs[variant];
    LB_TRY(lb_gl_use_program(state, program->name));
    if (variant >= LB_GL_AROUND && !program->knows_units)
        lb_gl_overlay_name_units(state->gl, program->name);
    program->knows_units = true;
    upload_constants(state->gl, program, picture, surface);
    return LOOKBACK_OK;
}

lookback_result lb_gl_pass_run(struct lb_gl_pass *pass, struct lb_gl_state *state,
                               const struct lb_picture *picture, enum lb_storage storage,
                               const struct lb_gl_overlay *overlay,
                               const struct lb_surface *surface, uint32_t stamp)
{
    size_t variant = choose_variant(picture, storage);
    const size_t tiles =
        overlay && overlay->list.shown_textures ? LB_GL_TILES_TEXTURED : LB_GL_TILES;
    lb_gl_bind_sampler(state, 0, pass->sampler);
    if (!state->gl->has.compute) {
        variant = overlay ? tiles : variant;
        LB_TRY(use_program(pass, state, variant, picture, surface));
        return draw(pass, state, &pass->programs[variant], surface, stamp);
    }
    lb_gl_bind_storage(state, ((const struct lb_gl_buffer *)surface->native)->name);
    if (overlay) {
        const struct lb_size groups = lb_tiles_groups(&overlay->list);
        LB_TRY(use_program(pass, state, tiles, picture, surface));
        state->gl->DispatchCompute(groups.width, groups.height, 1);
        variant += LB_GL_AROUND;
    }
    LB_TRY(use_program(pass, state, variant, picture, surface));
    dispatch(state, &pass->programs[variant], surface, stamp);
    return LOOKBACK_OK;
}
