#include "hosts/game/opengl.h"
#include "hosts/game/opengl_context.h"
#include "hosts/game/scene.h"
#include "support/fixture.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WINDOWS = 4, MAX_NAMES = 1000 };

static struct window {
    struct drawable drawable;
    void *context, *partner; /* they take turns if there are two */
    int width, height;
    int barcode; /* of the next frame */
    bool context_is_doomed;
    bool is_still;
} windows[MAX_WINDOWS];
static int window_count;
static const char *api = "glx";
static const char *way = "linked";
static int samples;
static bool hops_threads;
static int *next_scene;

/* With clears alone, which every version has. */
static void draw(const struct window *window)
{
    const size_t width = (size_t)window->width;
    uint32_t *pixels = malloc(width * (size_t)window->height * 4);
    fixture_draw((uint8_t *)pixels, window->width, window->height, window->barcode, false);
    glViewport(0, 0, window->width, window->height);
    glEnable(GL_SCISSOR_TEST);
    for (int top = 0, bottom = 0; top < window->height; top = bottom) {
        const uint32_t *row = pixels + top * width;
        while (bottom < window->height && memcmp(row, pixels + bottom * width, width * 4) == 0)
            bottom++;
        for (int left = 0, right = 0; left < window->width; left = right) {
            while (right < window->width && row[right] == row[left])
                right++;
            const uint8_t *color = (const uint8_t *)&row[left];
            glScissor(left, window->height - bottom, right - left, bottom - top);
            glClearColor((float)color[0] / 255, (float)color[1] / 255, (float)color[2] / 255, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
    }
    free(pixels);
}

static void *present_all(void *unused)
{
    for (struct window *window = windows; window < windows + window_count; window++) {
        if (!window->context_is_doomed)
            context_bind(window->partner && window->barcode % 2 ? window->partner : window->context,
                         window->drawable);
        if (!window->is_still)
            draw(window);
        drawable_swap(window->drawable);
        window->barcode++;
        if (glGetError() != GL_NO_ERROR || !glIsEnabled(GL_SCISSOR_TEST))
            opengl_fail("the swap left an error, or changed the state");
    }
    if (hops_threads && window_count)
        context_bind(NULL, windows->drawable);
    return unused;
}

static void present(void)
{
    pthread_t thread;
    if (!hops_threads)
        present_all(NULL);
    else if (pthread_create(&thread, NULL, present_all, NULL) || pthread_join(thread, NULL))
        opengl_fail("pthread_create");
}

/* ---- Steps ---- */

static struct window *newest(void)
{
    if (!window_count)
        opengl_fail("there is no OpenGL window");
    return &windows[window_count - 1];
}

static void show_next_scene(void)
{
    newest()->barcode = (*next_scene)++ % SCENE_COUNT * FRAMES_PER_SCENE;
}

static void set_size(const char *size)
{
    char *times = NULL;
    newest()->width = (int)strtol(size, &times, 10);
    newest()->height = (int)strtol(times + 1, NULL, 10);
    show_next_scene();
}

static void open_with(const char *size, void *context)
{
    if (!display_is_open()) {
        display_open(api, samples);
        find_swap(way);
    }
    windows[window_count++] = (struct window){.context = context ? context : context_open(NULL)};
    set_size(size);
    newest()->drawable = drawable_open(newest()->width, newest()->height);
}

static void open_window(const char *size)
{
    open_with(size, NULL);
}

static void open_window_in_same_context(const char *size)
{
    open_with(size, newest()->context);
}

static void resize_window(const char *size)
{
    set_size(size);
    drawable_resize(newest()->drawable, newest()->width, newest()->height);
}

static void close_window(const char *keep)
{
    const struct window *window = newest();
    context_bind(NULL, window->drawable);
    const bool is_borrowed = window > windows && window[-1].context == window->context;
    if (!keep[0] && !is_borrowed && !window->context_is_doomed)
        context_close(window->context);
    if (window->partner)
        context_close(window->partner);
    drawable_close(window->drawable);
    window_count--;
}

static void tear_down(const char *keep)
{
    while (window_count)
        close_window(keep);
    if (display_is_open())
        display_close();
}

static void recreate_context(const char *how)
{
    struct window *window = newest();
    void *successor = strcmp(how, "shared") == 0 ? context_open(window->context) : NULL;
    if (strcmp(how, "current") != 0)
        context_bind(NULL, window->drawable);
    context_close(window->context);
    context_bind(NULL, window->drawable);
    window->context = successor ? successor : context_open(NULL);
    show_next_scene();
}

static void doom_context(const char *unused)
{
    (void)unused;
    context_close(newest()->context);
    newest()->context_is_doomed = true;
    show_next_scene();
}

static void add_partner(const char *unused)
{
    (void)unused;
    newest()->partner = context_open(newest()->context);
}

static void use_deleted_program(const char *unused)
{
    (void)unused;
    context_bind(newest()->context, newest()->drawable);
    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &(const char *){"void main() { gl_Position = vec4(0.0); }"}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteShader(shader);
    glDeleteProgram(program);
}

static void use_no_program(const char *unused)
{
    (void)unused;
    glUseProgram(0);
}

static void say_buffers(const char *unused)
{
    (void)unused;
    int count = 0;
    for (GLuint name = 1; name < MAX_NAMES; name++)
        count += glIsBuffer(name);
    fprintf(stderr, "buffers %d\n", count);
}

static void keep_still(const char *unused)
{
    (void)unused;
    newest()->is_still = true;
}

static void set_api(const char *name)
{
    api = name;
}

static void set_way(const char *name)
{
    way = name;
    if (display_is_open())
        find_swap(way);
}

static void set_samples(const char *count)
{
    samples = (int)strtol(count, NULL, 10);
}

static void hop_threads(const char *unused)
{
    (void)unused;
    hops_threads = true;
    context_bind(NULL, newest()->drawable);
}

static const struct {
    const char *name;
    void (*take)(const char *value);
} steps[] = {
    {"api", set_api}, /* these two hold from the next display */
    {"samples", set_samples},
    {"find", set_way},
    {"open", open_window},
    {"open-in-context", open_window_in_same_context},
    {"resize", resize_window},
    {"close", close_window},        /* with a value, these two leave the contexts */
    {"teardown", tear_down},        /* also closes the display */
    {"recreate", recreate_context}, /* "shared", "current" while it is destroyed, or neither */
    {"doom", doom_context},         /* destroys the current context, and goes on drawing with it */
    {"still", keep_still},          /* swaps without drawing; llvmpipe keeps the back buffer */
    {"partner", add_partner},
    {"hop", hop_threads}, /* each later frame is drawn on a new thread */
    {"use-deleted-program", use_deleted_program},
    {"use-no-program", use_no_program},
    {"say-buffers", say_buffers},
};

static void take_step(const char *name, const char *value, int *scene)
{
    next_scene = scene;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        if (strcmp(name, steps[i].name) == 0) {
            steps[i].take(value);
            return;
        }
    }
    opengl_fail(name);
}

__attribute__((visibility("default")))
const struct opengl_plugin opengl_plugin = {take_step, present};
