#include "gl_hook/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    GL_VIEWPORT = 0x0BA2,
    GL_RENDERER = 0x1F01,
    GLX_WIDTH = 0x801D,
    GLX_HEIGHT = 0x801E,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_READ = 0x305A,
    EGL_GL_COLORSPACE = 0x309D,
    EGL_GL_COLORSPACE_BT2020_PQ_EXT = 0x3340,
    EGL_GL_COLORSPACE_SCRGB_LINEAR_EXT = 0x3350,
    EGL_GL_COLORSPACE_SCRGB_EXT = 0x3351,
};

/* GLX and EGL differ only in ways that these types hide: a drawable is as wide as a pointer. */
static struct driver {
    atomic_bool loaded; /* set after the rest */
    lookback_opengl_get_proc_fn get_proc;
    void *(*current_context)(void);
    void *(*glx_read_drawable)(void);
    void *(*glx_drawable)(void);
    void *(*egl_surface)(int32_t which);
    void (*query_surface)(void *display, void *surface, int32_t attribute, uint32_t *value);
} drivers[BINDING_COUNT];

/* The reference is never given up, so the functions stay valid. */
static void *find_loaded(const char *const *names)
{
    void *library = NULL;
    while (!library && *names)
        library = dlopen(*names++, RTLD_LAZY | RTLD_NOLOAD);
    return library;
}

#define LOAD(member, name) (*(void **)&driver->member = dlsym(library, name))

static bool load_glx(struct driver *driver)
{
    void *library = find_loaded((const char *const[]){GLX_LIBRARIES, NULL});
    return library && LOAD(get_proc, "glXGetProcAddressARB") &&
           LOAD(current_context, "glXGetCurrentContext") &&
           LOAD(glx_read_drawable, "glXGetCurrentReadDrawable") &&
           LOAD(glx_drawable, "glXGetCurrentDrawable") && LOAD(query_surface, "glXQueryDrawable");
}

static bool load_egl(struct driver *driver)
{
    void *library = find_loaded((const char *const[]){EGL_LIBRARIES, NULL});
    return library && LOAD(get_proc, "eglGetProcAddress") &&
           LOAD(current_context, "eglGetCurrentContext") &&
           LOAD(egl_surface, "eglGetCurrentSurface") && LOAD(query_surface, "eglQuerySurface");
}

/* Looking for a library that is not loaded searches the disk, so each swap must not. */
static bool load(enum binding binding)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int64_t next_try_ns[BINDING_COUNT];
    struct driver *driver = &drivers[binding];
    if (driver->loaded || pthread_mutex_trylock(&lock) != 0)
        return driver->loaded;
    if (!driver->loaded && lookback_now() >= next_try_ns[binding]) {
        next_try_ns[binding] = lookback_now() + LOOKBACK_SECOND;
        driver->loaded = binding == BINDING_GLX ? load_glx(driver) : load_egl(driver);
        dlerror(); /* the game must not find ours */
    }
    pthread_mutex_unlock(&lock);
    return driver->loaded;
}

void *driver_context_reading(enum binding binding, void *surface)
{
    if (!surface || !load(binding))
        return NULL;
    const struct driver *driver = &drivers[binding];
    void *read =
        binding == BINDING_GLX ? driver->glx_read_drawable() : driver->egl_surface(EGL_READ);
    return read == surface ? driver->current_context() : NULL;
}

void *driver_current_context(enum binding binding)
{
    return drivers[binding].current_context();
}

lookback_opengl_get_proc_fn driver_get_proc(enum binding binding)
{
    return drivers[binding].get_proc;
}

static uint32_t query(enum binding binding, void *display, void *surface, int32_t attribute)
{
    uint32_t value = 0;
    drivers[binding].query_surface(display, surface, attribute, &value);
    return value;
}

struct size driver_surface_size(enum binding binding, void *display, void *surface)
{
    const bool is_glx = binding == BINDING_GLX;
    return (struct size){query(binding, display, surface, is_glx ? GLX_WIDTH : EGL_WIDTH),
                         query(binding, display, surface, is_glx ? GLX_HEIGHT : EGL_HEIGHT)};
}

lookback_color driver_surface_color(enum binding binding, void *display, void *surface)
{
    switch (binding == BINDING_EGL ? query(binding, display, surface, EGL_GL_COLORSPACE) : 0) {
    case EGL_GL_COLORSPACE_BT2020_PQ_EXT:
        return LOOKBACK_COLOR_PQ;
    case EGL_GL_COLORSPACE_SCRGB_LINEAR_EXT:
        return LOOKBACK_COLOR_SCRGB;
    case EGL_GL_COLORSPACE_SCRGB_EXT:
        return LOOKBACK_COLOR_SRGB;
    default:
        return LOOKBACK_COLOR_DEFAULT;
    }
}

bool driver_draws_to(enum binding binding, void *surface)
{
    const struct driver *driver = &drivers[binding];
    return surface ==
           (binding == BINDING_GLX ? driver->glx_drawable() : driver->egl_surface(EGL_DRAW));
}

const char *driver_renderer(enum binding binding)
{
    const char *(*get_string)(uint32_t) =
        (const char *(*)(uint32_t))drivers[binding].get_proc("glGetString");
    const char *renderer = get_string ? get_string(GL_RENDERER) : NULL;
    return renderer ? renderer : "";
}

struct size driver_viewport(enum binding binding)
{
    typedef void get_function(uint32_t name, uint32_t * values);
    static get_function *_Atomic get_integers[BINDING_COUNT];
    if (!get_integers[binding])
        get_integers[binding] = (get_function *)drivers[binding].get_proc("glGetIntegerv");
    get_function *get = get_integers[binding];
    uint32_t viewport[4] = {0};
    if (get)
        get(GL_VIEWPORT, viewport);
    return (struct size){viewport[2], viewport[3]};
}
