#include "gpu/opengl/context.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CLIP_DISTANCES = 8 };

#define LOAD(name, wanted, suffix)                                                                 \
    if (wanted)                                                                                    \
        gl->name = (__typeof__(gl->name))find(&loader, "gl" #name, suffix);

struct loader {
    lookback_opengl_get_proc_fn get_proc_address;
    char missing[64];
};

static lookback_opengl_proc find(struct loader *loader, const char *name, const char *suffix)
{
    char whole[sizeof loader->missing];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    const lookback_opengl_proc function = loader->get_proc_address(whole);
    if (!function)
        memcpy(loader->missing, whole, sizeof whole);
    return function;
}

static lookback_result check_loaded(const struct loader *loader)
{
    if (loader->missing[0])
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "lookback_opengl_options.get_proc_address does not find %s.",
                       loader->missing);
    return LOOKBACK_OK;
}

/* "4.6 (Core Profile) ...", "OpenGL ES 3.2 ..." or "OpenGL ES-CM 1.1 ..." */
static lookback_result read_version(struct lb_gl *gl)
{
    const char *text = (const char *)gl->GetString(GL_VERSION);
    if (!text)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "No OpenGL context is current on this thread.");
    gl->es = strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    char *end;
    const long major = strtol(text + strcspn(text, "0123456789"), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    gl->version = (int)(LB_MIN(major, 9) * 10 + LB_CLAMP(minor, 0, 9));
    if (gl->version < (gl->es ? 30 : 33))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "The context is OpenGL%s %ld.%ld, which is too old: Lookback needs OpenGL "
                       "3.3 or OpenGL ES 3.0.",
                       gl->es ? " ES" : "", major, minor);
    return LOOKBACK_OK;
}

static bool has_extension(const struct lb_gl *gl, const char *name)
{
    const GLint count = lb_gl_integer(gl, GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; i++) {
        const char *listed = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

static bool since(const struct lb_gl *gl, int version, const char *extension)
{
    return gl->version >= version || has_extension(gl, extension);
}

static void read_desktop_features(struct lb_gl *gl)
{
    /* Some drivers give no profile at all for a context that asked for none. */
    gl->compatibility =
        !(lb_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) &&
        !(lb_gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    gl->has.float32_filtering = gl->has.indexed_blending = gl->has.multisampled_textures = true;
    gl->has.multisample_switches = gl->has.srgb_switch = gl->has.texture_queries = true;
    gl->has.buffer_storage = since(gl, 44, "GL_ARB_buffer_storage");
    gl->has.compute = gl->version >= 43;
    gl->has.feedback_pause = since(gl, 40, "GL_ARB_transform_feedback2");
    gl->has.pipelines = since(gl, 41, "GL_ARB_separate_shader_objects");
    gl->has.query_buffers = since(gl, 44, "GL_ARB_query_buffer_object");
    gl->has.subroutines = since(gl, 40, "GL_ARB_shader_subroutine");
    gl->has.tessellation = since(gl, 40, "GL_ARB_tessellation_shader");
    gl->has.viewport_arrays = since(gl, 41, "GL_ARB_viewport_array");
    gl->has.clip_control = since(gl, 45, "GL_ARB_clip_control");
    gl->has.indexed_blend_functions = since(gl, 40, "GL_ARB_draw_buffers_blend");
    gl->blend_suffix = gl->version >= 40 ? "" : "ARB";
    gl->indexed_suffix = "";
    gl->clip_distances = lb_gl_integer(gl, GL_MAX_CLIP_DISTANCES);
}

static void read_es_features(struct lb_gl *gl)
{
    gl->has.compute = gl->has.multisampled_textures = gl->has.texture_queries = gl->version >= 31;
    gl->has.feedback_pause = true;
    gl->has.buffer_storage = has_extension(gl, "GL_EXT_buffer_storage");
    gl->has.float32_filtering = has_extension(gl, "GL_OES_texture_float_linear");
    gl->has.framebuffer_fetch = has_extension(gl, "GL_EXT_shader_framebuffer_fetch");
    gl->has.srgb_switch = has_extension(gl, "GL_EXT_sRGB_write_control");
    gl->has.viewport_arrays = has_extension(gl, "GL_OES_viewport_array");
    const bool by_ext = has_extension(gl, "GL_EXT_draw_buffers_indexed");
    gl->has.indexed_blending = by_ext || since(gl, 32, "GL_OES_draw_buffers_indexed");
    gl->indexed_suffix = gl->version >= 32 ? "" : by_ext ? "EXT" : "OES";
    gl->has.indexed_blend_functions = gl->has.indexed_blending;
    gl->blend_suffix = gl->indexed_suffix;
    gl->has.multisample_switches = has_extension(gl, "GL_EXT_multisample_compatibility");
    gl->has.clip_control = has_extension(gl, "GL_EXT_clip_control");
    if (has_extension(gl, "GL_EXT_clip_cull_distance"))
        gl->clip_distances = lb_gl_integer(gl, GL_MAX_CLIP_DISTANCES);
}

lookback_result lb_gl_load(struct lb_gl *gl, lookback_opengl_get_proc_fn get_proc_address)
{
    if (!get_proc_address)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "lookback_opengl_options.get_proc_address is null.");
    /* A loader may return a pointer for any name, so the version and extensions decide. */
    struct loader loader = {get_proc_address};
    *gl = (struct lb_gl){0};
    LOAD(GetString, true, "")
    LB_TRY(check_loaded(&loader));
    LB_TRY(read_version(gl));
    LOAD(GetIntegerv, true, "")
    LOAD(GetStringi, true, "")
    LB_TRY(check_loaded(&loader));

    if (gl->es)
        read_es_features(gl);
    else
        read_desktop_features(gl);
    gl->has.pack_invert = has_extension(gl, "GL_MESA_pack_invert");
    gl->clip_distances = LB_MIN(gl->clip_distances, MOST_CLIP_DISTANCES);
    gl->max_texture_size = lb_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    LB_GL_FUNCTIONS(LOAD)
    return check_loaded(&loader);
}

lookback_result lb_gl_check_not_in_list(const struct lb_gl *gl)
{
    if (gl->compatibility && lb_gl_integer(gl, GL_LIST_INDEX))
        return LB_FAIL(LOOKBACK_ERROR_BUSY,
                       "Lookback cannot use OpenGL between glNewList() and glEndList().");
    return LOOKBACK_OK;
}
