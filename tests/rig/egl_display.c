#include "rig/egl_display.h"

#include <string.h>

enum { MOST_DEVICES = 16 };

static EGLDisplay open_platform(EGLenum platform, void *native)
{
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    return display && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static EGLDisplay open_gpu(void)
{
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list || !describe || !list(MOST_DEVICES, devices, &count))
        return EGL_NO_DISPLAY;
    EGLDisplay display = EGL_NO_DISPLAY;
    for (EGLint i = 0; i < count && !display; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        if (!extensions || !strstr(extensions, "EGL_MESA_device_software"))
            display = open_platform(EGL_PLATFORM_DEVICE_EXT, devices[i]);
    }
    return display;
}

EGLDisplay egl_open_display(bool prefer_gpu)
{
    EGLDisplay display = prefer_gpu ? open_gpu() : EGL_NO_DISPLAY;
    return display ? display : open_platform(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

EGLContext egl_create_debug_context(EGLDisplay display, EGLConfig config, EGLContext shared,
                                    EGLint profile)
{
    eglBindAPI(profile ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    /* Newest first, since some drivers give no more than is asked for. */
    static const int versions[] = {46, 45, 33, 32, 30};
    EGLContext context = EGL_NO_CONTEXT;
    for (size_t i = 0; i < sizeof versions / sizeof versions[0] && !context; i++) {
        // clang-format off
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION, versions[i] / 10, EGL_CONTEXT_MINOR_VERSION, versions[i] % 10,
            EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR,
            profile ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE, profile, EGL_NONE};
        // clang-format on
        context = eglCreateContext(display, config, shared, attributes);
    }
    return context;
}
