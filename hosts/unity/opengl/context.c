#include "unity/opengl/context.h"
#include "unity/console.h"
#include "unity/platform.h"

#include <GL/glcorearb.h>
#include <string.h>

static struct {
    struct platform_gl platform;
    bool has_4_5; /* desktop OpenGL of that version or later */
    PFNGLBINDFRAMEBUFFERPROC BindFramebuffer;
    PFNGLDELETEFRAMEBUFFERSPROC DeleteFramebuffers;
    PFNGLFRAMEBUFFERTEXTURE2DPROC FramebufferTexture2D;
    PFNGLGENFRAMEBUFFERSPROC GenFramebuffers;
    PFNGLGETINTEGERVPROC GetIntegerv;
    PFNGLGETSTRINGPROC GetString;
    PFNGLGETTEXTUREPARAMETERIVPROC GetTextureParameteriv; /* needs 4.5 */
    PFNGLISTEXTUREPROC IsTexture;
} gl;

static GLint integer(GLenum name)
{
    GLint value = 0;
    gl.GetIntegerv(name, &value);
    return value;
}

#define LOAD(name) (gl.name = (__typeof__(gl.name))found.get_proc("gl" #name))

lookback_result context_enter(void)
{
    if (gl.platform.context)
        return context_is_current()
                   ? LOOKBACK_OK
                   : FAIL(LOOKBACK_ERROR_GPU, "An event came in another OpenGL context than the "
                                              "first did, and was left out.");
    const struct platform_gl found = platform_find_gl();
    if (!found.context)
        return FAIL(LOOKBACK_ERROR_GPU, "Unity's render thread has no OpenGL context.");
    if (!LOAD(BindFramebuffer) || !LOAD(DeleteFramebuffers) || !LOAD(FramebufferTexture2D) ||
        !LOAD(GenFramebuffers) || !LOAD(GetIntegerv) || !LOAD(GetString) || !LOAD(IsTexture))
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Unity's OpenGL lacks a core function.");
    const char *version = (const char *)gl.GetString(GL_VERSION);
    gl.has_4_5 = version && !strstr(version, "OpenGL ES") &&
                 integer(GL_MAJOR_VERSION) * 10 + integer(GL_MINOR_VERSION) >= 45 &&
                 LOAD(GetTextureParameteriv);
    gl.platform = found;
    return LOOKBACK_OK;
}

bool context_is_current(void)
{
    return gl.platform.context && gl.platform.current_context() == gl.platform.context;
}

void context_forget(void)
{
    gl.platform.context = NULL;
}

lookback_opengl_get_proc_fn context_get_proc(void)
{
    return gl.platform.get_proc;
}

bool context_surely_maps_persistently(void)
{
    return gl.has_4_5;
}

lookback_result context_check_texture(const lookback_unity_texture *texture, const char *what,
                                      uint32_t *target)
{
    if (!gl.IsTexture(context_name_of(texture)))
        return FAIL(LOOKBACK_ERROR_INVALID,
                    "Unity has no image for %s; it was destroyed, or never created.", what);
    /* Older versions cannot be asked. Unity gives a multisampled one only for bindTextureMS. */
    GLint found = GL_TEXTURE_2D;
    if (gl.has_4_5)
        gl.GetTextureParameteriv(context_name_of(texture), GL_TEXTURE_TARGET, &found);
    if (found != GL_TEXTURE_2D && found != GL_TEXTURE_2D_MULTISAMPLE)
        return FAIL(LOOKBACK_ERROR_UNSUPPORTED, "Cannot use %s, which is not a 2D texture.", what);
    *target = (uint32_t)found;
    return LOOKBACK_OK;
}

lookback_result context_framebuffer_of(const lookback_unity_texture *texture, const char *what,
                                       uint32_t *framebuffer)
{
    if (!texture->native) {
        *framebuffer = (uint32_t)integer(GL_DRAW_FRAMEBUFFER_BINDING);
        return LOOKBACK_OK;
    }
    uint32_t target;
    TRY(context_check_texture(texture, what, &target));
    const GLuint unitys = (GLuint)integer(GL_READ_FRAMEBUFFER_BINDING);
    gl.GenFramebuffers(1, framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, *framebuffer);
    gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target,
                            context_name_of(texture), 0);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, unitys);
    return LOOKBACK_OK;
}

void context_delete_framebuffer(const lookback_unity_texture *texture, uint32_t framebuffer)
{
    if (texture->native && framebuffer)
        gl.DeleteFramebuffers(1, &framebuffer);
}
