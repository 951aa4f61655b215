/* The OpenGL renderers. As in Unity, device events come in one context, and all else in another
 * that shares its textures, buffers and programs. */
#include "device.h"
#include "journal.h"
#include "loaded_plugin.h"
#include "opengl_state.h"
#include "opengl_textures.h"

#include <stdlib.h>

/* The device context has this many vertex arrays and framebuffers, under the names that the
 * plug-in's have in the other context. */
enum { DECOYS = 64, NAMES_SEARCHED = 4096 };

static EGLDisplay display;
static EGLContext device_context, render_context;
static GLuint decoy_arrays[DECOYS], decoy_framebuffers[DECOYS];
static texture *target;
static uint32_t objects_at_start; /* Mesa shares the decoy framebuffers */

static void on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                       const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)length, (void)user;
    /* A GPU's driver also remarks on speed and on where it keeps things. */
    const bool remark = type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER;
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && !(remark && getenv("LOOKBACK_TEST_GPU")))
        broken_rule("OpenGL: %s", message);
}

static bool make_current(EGLContext context)
{
    return require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
                   "EGL makes no context current: 0x%X", eglGetError());
}

static EGLContext create_context(bool es, EGLContext shared)
{
    EGLContext context = egl_create_debug_context(display, EGL_NO_CONFIG_KHR, shared,
                                                  es ? 0 : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
    if (!require(context, "EGL makes no context: 0x%X", eglGetError()) || !make_current(context))
        return EGL_NO_CONTEXT;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(on_message, NULL);
    return context;
}

static uint32_t count_names(GLboolean (*exists)(GLuint name))
{
    uint32_t count = 0;
    for (GLuint name = 1; name < NAMES_SEARCHED; name++)
        count += exists(name);
    return count;
}

static uint32_t count_objects(void)
{
    return count_names(glIsBuffer) + count_names(glIsFramebuffer) + count_names(glIsQuery) +
           count_names(glIsRenderbuffer) + count_names(glIsSampler) + count_names(glIsTexture) +
           count_names(glIsVertexArray) - opengl_textures_count_objects() - objects_at_start;
}

static bool start(unity_host_renderer renderer, uint32_t flags)
{
    (void)flags;
    const bool es = renderer == UNITY_HOST_OPENGL_ES, wants_gpu = getenv("LOOKBACK_TEST_GPU");
    if (!wants_gpu)
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    display = egl_open_display(wants_gpu);
    if (!require(display, "no EGL display opens: install Mesa's EGL and DRI drivers"))
        return false;
    device_context = create_context(es, EGL_NO_CONTEXT);
    if (!device_context)
        return false;
    glGenVertexArrays(DECOYS, decoy_arrays);
    glGenFramebuffers(DECOYS, decoy_framebuffers);
    for (int i = 0; i < DECOYS; i++) {
        glBindVertexArray(decoy_arrays[i]);
        glBindFramebuffer(GL_FRAMEBUFFER, decoy_framebuffers[i]);
    }
    render_context = create_context(es, device_context);
    if (!render_context)
        return false;
    target = NULL;
    opengl_textures_start(es);
    opengl_state_start(es);
    objects_at_start = 0;
    objects_at_start = count_objects();
    return true;
}

static void stop(void)
{
    make_current(EGL_NO_CONTEXT);
    eglDestroyContext(display, render_context);
    eglDestroyContext(display, device_context);
    eglReleaseThread();
}

static void send_device_event(int event)
{
    make_current(device_context);
    const uint32_t before = count_names(glIsVertexArray) + count_names(glIsFramebuffer);
    opengl_state_remember();
    plugin_send_device_event(event);
    opengl_state_check();
    const uint32_t after = count_names(glIsVertexArray) + count_names(glIsFramebuffer);
    if (after != before)
        broken_rule("a device event %s a vertex array or framebuffer, but its context is not that "
                    "of render events",
                    after > before ? "created" : "deleted");
    make_current(render_context);
}

static void set_target(texture *image)
{
    if (target && target != image)
        opengl_texture_resolve(target);
    target = image;
}

static void run_event(render_event_fn callback, int event_id, void *data)
{
    opengl_texture_bind_target(target);
    opengl_state_set_busy(true);
    opengl_state_remember();
    plugin_call(RENDER_EVENT, callback, event_id, data);
    if (!require(eglGetCurrentContext() == render_context, "an event changed the current context"))
        make_current(render_context);
    opengl_state_check();
    opengl_state_set_busy(false);
    opengl_textures_check_destroyed();
}

const device_kind opengl_device = {
    .start = start,
    .stop = stop,
    .send_device_event = send_device_event,
    .count_objects = count_objects,
    .create_texture = opengl_texture_create,
    .destroy_texture = opengl_texture_destroy,
    .fill = opengl_texture_fill,
    .clear = opengl_texture_clear,
    .read = opengl_texture_read,
    .set_target = set_target,
    .run_event = run_event,
    .end_frame = glFlush,
};
