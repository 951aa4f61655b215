#include "gpu/opengl/overlay.h"

#include "base/numbers.h"

enum { CELLS_UNIT = 1, TEXELS_UNIT, FIRST_HOST_UNIT };
enum {
    CELLS_ACROSS = 512,
    WORDS_ACROSS = CELLS_ACROSS * LB_CELL_BYTES / 4
}; /* as the shader has */
enum { MOST_HEAP_ROWS = 16384 };

static void create_objects(struct lb_gl_overlay *overlay, const struct lb_gl *gl)
{
    gl->GenTextures(1, &overlay->cells);
    gl->GenTextures(1, &overlay->texels);
    /* Nothing is filtered, but a texture is complete only under a sampler that suits it. */
    gl->GenSamplers(1, &overlay->sampler);
    gl->SamplerParameteri(overlay->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(overlay->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void bind(const struct lb_gl_overlay *overlay, struct lb_gl_state *state, GLuint unit,
                 GLuint texture)
{
    lb_gl_bind_texture(state, unit, GL_TEXTURE_2D, texture);
    lb_gl_bind_sampler(state, unit, overlay->sampler);
}

/* Of the bound texture. */
static void allocate(const struct lb_gl *gl, GLint format, GLenum layout, GLsizei width,
                     size_t rows)
{
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, format, width, (GLsizei)rows, 0, layout, GL_UNSIGNED_INT,
                   NULL);
}

/* OpenGL itself keeps an upload from disturbing earlier draws, so all of those count as finished.
 */
static lookback_result upload_texels(struct lb_gl_overlay *overlay, const struct lb_gl *gl)
{
    struct lb_heap *heap = &overlay->heap;
    bool moved;
    LB_TRY(lb_heap_place(heap, &overlay->list, UINT64_MAX,
                         (uint32_t)LB_MIN(gl->max_texture_size, MOST_HEAP_ROWS), &moved));
    if (moved)
        allocate(gl, GL_R32UI, GL_RED_INTEGER, LB_TEXEL_ROW, heap->rows);
    for (size_t i = 0; i < heap->entries.count; i++) {
        struct lb_heap_entry *entry = &heap->entries.items[i];
        if (entry->pending)
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)entry->first_row, LB_TEXEL_ROW,
                              (GLsizei)entry->rows, GL_RED_INTEGER, GL_UNSIGNED_INT,
                              entry->pending->rgba);
        entry->pending = NULL;
    }
    return LOOKBACK_OK;
}

/* The longest list has fewer rows than any context allows. */
static void upload_cells(struct lb_gl_overlay *overlay, const struct lb_gl *gl)
{
    const size_t whole_rows = overlay->list.words.count / WORDS_ACROSS;
    const size_t last_cells = overlay->list.words.count % WORDS_ACROSS / 4;
    if (overlay->cell_rows <= whole_rows) {
        overlay->cell_rows = 2 * (whole_rows + 1);
        allocate(gl, GL_RGBA32UI, GL_RGBA_INTEGER, CELLS_ACROSS, overlay->cell_rows);
    }
    const uint32_t *words = overlay->list.words.items;
    if (whole_rows)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, CELLS_ACROSS, (GLsizei)whole_rows,
                          GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
    if (last_cells)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)whole_rows, (GLsizei)last_cells, 1,
                          GL_RGBA_INTEGER, GL_UNSIGNED_INT, words + whole_rows * WORDS_ACROSS);
}

static lookback_result bind_own(struct lb_gl_overlay *overlay, struct lb_gl_state *state,
                                bool changed)
{
    if (!overlay->sampler)
        create_objects(overlay, state->gl);
    if (changed)
        lb_gl_write_plainly(state);
    bind(overlay, state, TEXELS_UNIT, overlay->texels);
    if (changed)
        LB_TRY(upload_texels(overlay, state->gl));
    bind(overlay, state, CELLS_UNIT, overlay->cells);
    if (changed)
        upload_cells(overlay, state->gl);
    return LOOKBACK_OK;
}

lookback_result lb_gl_overlay_bind(struct lb_gl_overlay *overlay, struct lb_gl_state *state,
                                   const struct lb_scene *scene, const struct lb_view *view)
{
    const lookback_result built = lb_draw_list_build(&overlay->list, scene, view);
    LB_TRY(built);
    if (!overlay->list.triangle_count)
        return LOOKBACK_SKIPPED;
    const lookback_result result = bind_own(overlay, state, built == LOOKBACK_OK);
    if (result < 0) {
        overlay->list.scene_revision = 0;
        lb_heap_forget(&overlay->heap);
        return result;
    }
    /* A unit that is not shown gets one that is: the host's own might be its render target. */
    const uint32_t shown = overlay->list.shown_textures;
    for (GLuint i = 0; shown && i < LOOKBACK_MAX_TEXTURES; i++) {
        const uint64_t name =
            view->textures[shown >> i & 1 ? i : (GLuint)__builtin_ctz(shown)].handle;
        if (name > UINT32_MAX || !state->gl->IsTexture((GLuint)name))
            return LB_FAIL(LOOKBACK_ERROR_INVALID, "The current context has no texture %llu.",
                           (unsigned long long)name);
        bind(overlay, state, FIRST_HOST_UNIT + i, (GLuint)name);
    }
    return LOOKBACK_OK;
}

void lb_gl_overlay_name_units(const struct lb_gl *gl, GLuint program)
{
    static const char *const names[] = {"list",
                                        "heap",
                                        "host_textures[0]",
                                        "host_textures[1]",
                                        "host_textures[2]",
                                        "host_textures[3]"};
    for (size_t i = 0; i < LB_COUNT(names); i++)
        gl->Uniform1i(gl->GetUniformLocation(program, names[i]), CELLS_UNIT + (GLint)i);
}

void lb_gl_overlay_destroy(struct lb_gl_overlay *overlay, const struct lb_gl *gl)
{
    if (gl) {
        gl->DeleteTextures(1, &overlay->cells);
        gl->DeleteTextures(1, &overlay->texels);
        gl->DeleteSamplers(1, &overlay->sampler);
    }
    lb_heap_free(&overlay->heap);
    lb_draw_list_free(&overlay->list);
}
