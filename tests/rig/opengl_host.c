#include "rig/opengl_host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_SEARCHED = 1024 };

const opengl_profile opengl_profiles[PROFILE_COUNT] = {
    [PROFILE_CORE] = {"core", OPENGL_CORE},
    [PROFILE_COMPATIBILITY] = {"compatibility", OPENGL_COMPATIBILITY},
    [PROFILE_ES] = {"ES", OPENGL_ES},
    [PROFILE_ES_3_1] = {"ES 3.1 without buffer storage", OPENGL_ES,
                        .claimed_version = "OpenGL ES 3.1", "_buffer_storage"},
    [PROFILE_CORE_3_3] = {"core 3.3", OPENGL_CORE, .claimed_version = "3.3"},
    [PROFILE_COMPATIBILITY_3_3] = {"compatibility 3.3 without buffer storage", OPENGL_COMPATIBILITY,
                                   .claimed_version = "3.3", "_buffer_storage"},
    [PROFILE_ES_3_0] = {"ES 3.0 without buffer storage", OPENGL_ES,
                        .claimed_version = "OpenGL ES 3.0", "_buffer_storage"},
    [PROFILE_COPYING] = {"core, copying", OPENGL_CORE, .flags = LOOKBACK_OPENGL_COPY},
};

static EGLDisplay display;
static opengl_host *current;

/* ---- What Lookback is given ---- */

static const GLubyte *get_string(GLenum name)
{
    const char *claimed = current->profile.claimed_version;
    return name == GL_VERSION && claimed ? (const GLubyte *)claimed : glGetString(name);
}

static const GLubyte *get_listed_string(GLenum name, GLuint index)
{
    const GLubyte *text = glGetStringi(name, index);
    const char *hidden = current->profile.hidden_extension;
    return hidden && strstr((const char *)text, hidden) ? (const GLubyte *)"GL_hidden" : text;
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    current->blocking_waits += timeout > 0;
    if (current->lost)
        return GL_WAIT_FAILED;
    return current->stalled ? GL_TIMEOUT_EXPIRED : glClientWaitSync(fence, flags, timeout);
}

static lookback_opengl_proc get_proc_address(const char *name)
{
    if (strcmp(name, "glGetString") == 0)
        return (lookback_opengl_proc)get_string;
    if (strcmp(name, "glGetStringi") == 0)
        return (lookback_opengl_proc)get_listed_string;
    if (strcmp(name, "glClientWaitSync") == 0)
        return (lookback_opengl_proc)wait_for_fence;
    return eglGetProcAddress(name);
}

lookback_opengl_options opengl_host_options(const opengl_host *host)
{
    return (lookback_opengl_options){sizeof(lookback_opengl_options), host->profile.flags,
                                     get_proc_address};
}

/* ---- The context ---- */

static void on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                       const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)length;
    opengl_host *host = (opengl_host *)user;
    if (host->expects_messages || severity == GL_DEBUG_SEVERITY_NOTIFICATION)
        return;
    /* A GPU's driver also remarks on speed and on where it keeps things, the test's included. */
    const bool remark = type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER;
    if (remark && getenv("LOOKBACK_TEST_GPU"))
        return;
    host->messages++;
    fprintf(stderr, "OpenGL: %s\n", message);
}

static void open_display(void)
{
    const bool wants_gpu = getenv("LOOKBACK_TEST_GPU");
    if (!wants_gpu)
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    display = egl_open_display(wants_gpu);
    check(display, "no EGL display opens (0x%X): install Mesa's EGL and DRI drivers",
          eglGetError());
    print_message("EGL: %s\n", eglQueryString(display, EGL_VENDOR));
}

static EGLConfig find_config(opengl_api api, opengl_window window)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             api == OPENGL_ES ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig configs[1024];
    EGLint count = 0;
    check(eglChooseConfig(display, wanted, configs, COUNT_OF(configs), &count), "no EGL configs");
    for (EGLint i = 0; i < count; i++) {
        EGLint green, alpha, samples;
        eglGetConfigAttrib(display, configs[i], EGL_GREEN_SIZE, &green);
        eglGetConfigAttrib(display, configs[i], EGL_ALPHA_SIZE, &alpha);
        eglGetConfigAttrib(display, configs[i], EGL_SAMPLES, &samples);
        if (green == (window.rgb565 ? 6 : 8) && (alpha > 0) == window.srgb &&
            samples == window.samples)
            return configs[i];
    }
    return NULL;
}

static EGLContext create_context(opengl_api api, EGLConfig config)
{
    const EGLint mask = api == OPENGL_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                           : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    EGLContext context =
        egl_create_debug_context(display, config, EGL_NO_CONTEXT, api == OPENGL_ES ? 0 : mask);
    check(context, "EGL makes no context: 0x%X", eglGetError());
    return context;
}

opengl_host *opengl_host_create(const opengl_profile *profile, const opengl_window *window)
{
    if (!display)
        open_display();
    /* NVIDIA's driver ends the display along with the process's last Vulkan instance. */
    check(eglInitialize(display, NULL, NULL), "EGL: 0x%X", eglGetError());
    EGLConfig config = find_config(profile->api, window ? *window : (opengl_window){0});
    check(config || window, "EGL has no 8-bit config");
    EGLSurface surface = EGL_NO_SURFACE;
    if (config && window) {
        // clang-format off
        const EGLint attributes[] = {
            EGL_WIDTH, GAME_WIDTH, EGL_HEIGHT, GAME_HEIGHT,
            window->srgb ? EGL_GL_COLORSPACE : EGL_NONE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
        // clang-format on
        surface = eglCreatePbufferSurface(display, config, attributes);
    }
    if (window && !surface)
        return NULL;

    opengl_host *host = current = must_allocate(sizeof *host);
    host->profile = *profile;
    host->surface = surface;
    host->context = create_context(profile->api, config);
    check(eglMakeCurrent(display, surface, surface, host->context), "EGL: 0x%X", eglGetError());
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(on_message, host);
    GLint major = 0, minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    host->version = major * 10 + minor;
    /* A claim may only lower the version. */
    if (profile == &opengl_profiles[PROFILE_ES_3_1] && host->version < 31)
        host->profile.claimed_version = NULL;
    return host;
}

bool opengl_host_has(const char *extension)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    while (count-- > 0)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)count), extension) == 0)
            return true;
    return false;
}

void opengl_host_clear_errors(void)
{
    while (glGetError() != GL_NO_ERROR) {
    }
}

void opengl_host_destroy_context(opengl_host *host)
{
    assert_int_equal(glGetError(), GL_NO_ERROR);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, host->context);
    if (host->surface)
        eglDestroySurface(display, host->surface);
    host->context = EGL_NO_CONTEXT;
}

/* Mesa keeps a deleted program that followed a compute one until the next compute one. */
static GLboolean is_undeleted(GLuint name)
{
    GLint deleted = GL_TRUE;
    if (glIsProgram(name))
        glGetProgramiv(name, GL_DELETE_STATUS, &deleted);
    if (glIsShader(name))
        glGetShaderiv(name, GL_DELETE_STATUS, &deleted);
    return !deleted;
}

static void check_no_object_is_left(void)
{
    static const struct {
        const char *kind;
        GLboolean (*exists)(GLuint name);
    } kinds[] = {{"buffer", glIsBuffer},
                 {"framebuffer", glIsFramebuffer},
                 {"program or shader", is_undeleted},
                 {"query", glIsQuery},
                 {"sampler", glIsSampler},
                 {"texture", glIsTexture},
                 {"vertex array", glIsVertexArray}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (GLuint name = 1; name < NAMES_SEARCHED; name++)
            check(!kinds[i].exists(name), "the %s %u is left", kinds[i].kind, name);
}

void opengl_host_destroy(opengl_host *host)
{
    lookback_opengl_destroy(host->source);
    if (host->context) {
        check_no_object_is_left();
        opengl_host_destroy_context(host);
    }
    const int messages = host->messages;
    free(host);
    current = NULL;
    check(messages == 0, "OpenGL gave %d messages", messages);
}

/* ---- Objects ---- */

GLuint opengl_texture(GLenum format, int width, int height, GLenum layout, GLenum type,
                      const void *texels)
{
    /* With the default filter and no mipmaps it is incomplete, which must not matter. */
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, layout, type, texels);
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

GLuint opengl_framebuffer(GLenum target, GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return framebuffer;
}
