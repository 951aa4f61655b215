/* Lookback, as an OpenGL game uses it. */
#include "gl_recorder.h"
#include "meters.h"
#include "overlay_scenes.h"

#include <inttypes.h>
#include <lookback/opengl.h>
#include <string.h>

static lookback_recorder *recorder;
static lookback_opengl *source;
static const char *output;

/* ---- Timing the driver ---- */

/* X(name, what it returns, parameters, arguments); the first kind returns nothing. */
#define TIMED_CALLS(X, RETURNING)                                                                  \
    X(BlitFramebuffer, void,                                                                       \
      (GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLbitfield i,       \
       GLenum j),                                                                                  \
      (a, b, c, d, e, f, g, h, i, j))                                                              \
    X(BindFramebuffer, void, (GLenum a, GLuint b), (a, b))                                         \
    X(UseProgram, void, (GLuint a), (a))                                                           \
    X(DeleteSync, void, (GLsync a), (a))                                                           \
    X(DispatchCompute, void, (GLuint a, GLuint b, GLuint c), (a, b, c))                            \
    X(Flush, void, (void), ())                                                                     \
    X(GetIntegerv, void, (GLenum a, GLint * b), (a, b))                                            \
    X(GetQueryObjectui64v, void, (GLuint a, GLenum b, GLuint64 * c), (a, b, c))                    \
    X(MemoryBarrier, void, (GLbitfield a), (a))                                                    \
    X(QueryCounter, void, (GLuint a, GLenum b), (a, b))                                            \
    RETURNING(ClientWaitSync, GLenum, (GLsync a, GLbitfield b, GLuint64 c), (a, b, c))             \
    RETURNING(FenceSync, GLsync, (GLenum a, GLbitfield b), (a, b))

enum { KEPT_FRAMES = 128 };

#define NAME_CALL(name, ...) CALL_##name,
enum { TIMED_CALLS(NAME_CALL, NAME_CALL) CALL_COUNT };

static struct {
    lookback_opengl_proc real;
    int64_t ns[KEPT_FRAMES]; /* in each of the latest captured frames */
} calls[CALL_COUNT];
static size_t frames_timed;

static void charge(int call, int64_t start_ns)
{
    calls[call].ns[frames_timed % KEPT_FRAMES] += lookback_now() - start_ns;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and types */
#define TIME(name, type, parameters, arguments)                                                    \
    static type timed_##name parameters                                                            \
    {                                                                                              \
        const int64_t start_ns = lookback_now();                                                   \
        ((type(*) parameters)calls[CALL_##name].real) arguments;                                   \
        charge(CALL_##name, start_ns);                                                             \
    }
#define TIME_RETURNING(name, type, parameters, arguments)                                          \
    static type timed_##name parameters                                                            \
    {                                                                                              \
        const int64_t start_ns = lookback_now();                                                   \
        type result = ((type(*) parameters)calls[CALL_##name].real)arguments;                      \
        charge(CALL_##name, start_ns);                                                             \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
TIMED_CALLS(TIME, TIME_RETURNING)

#define LIST_CALL(name, ...) {"gl" #name, (lookback_opengl_proc)timed_##name},
static const struct {
    const char *name;
    lookback_opengl_proc timed;
} stand_ins[CALL_COUNT] = {TIMED_CALLS(LIST_CALL, LIST_CALL)};

static lookback_opengl_proc get_timed_proc(const char *name)
{
    for (size_t i = 0; i < CALL_COUNT; i++) {
        if (strcmp(name, stand_ins[i].name) == 0) {
            calls[i].real = eglGetProcAddress(name);
            return stand_ins[i].timed;
        }
    }
    return eglGetProcAddress(name);
}

/* ---- Recording ---- */

static void start_with(const recorder_settings *settings, uint32_t flags,
                       lookback_opengl_get_proc_fn get_proc_address)
{
    const lookback_opengl_options opengl = {sizeof opengl, flags, get_proc_address};
    output = settings->output;
    REQUIRE_LOOKBACK(lookback_create(&settings->video, &recorder));
    REQUIRE_LOOKBACK(lookback_opengl_create(recorder, &opengl, &source));
}

static void start(const gl_game *player, const recorder_settings *settings)
{
    (void)player;
    start_with(settings, 0, eglGetProcAddress);
}

static void start_copying(const gl_game *player, const recorder_settings *settings)
{
    (void)player;
    start_with(settings, LOOKBACK_OPENGL_COPY, eglGetProcAddress);
}

static void start_overlaid(const gl_game *player, const recorder_settings *settings)
{
    recorder_settings overlaid = *settings;
    overlaid.video.overlay = scene_create(SCENE_STILL);
    start(player, &overlaid);
}

static void start_itemised(const gl_game *player, const recorder_settings *settings)
{
    (void)player;
    start_with(settings, 0, get_timed_proc);
}

static bool capture(const gl_game *player, GLuint framebuffer, GLuint texture)
{
    const lookback_opengl_frame frame = {
        .struct_size = sizeof frame,
        .time_ns = player->time_ns,
        .framebuffer = framebuffer,
        .texture = texture,
        .width = (uint32_t)player->screen.width,
        .height = (uint32_t)player->screen.height,
    };
    const lookback_result result = lookback_opengl_capture(source, &frame);
    REQUIRE_LOOKBACK(result);
    return result == LOOKBACK_OK;
}

static bool capture_texture(const gl_game *player)
{
    return capture(player, 0, player->screen.texture);
}

static bool capture_framebuffer(const gl_game *player)
{
    return capture(player, player->screen.framebuffer, 0);
}

static bool capture_itemised(const gl_game *player)
{
    for (size_t i = 0; i < CALL_COUNT; i++)
        calls[i].ns[frames_timed % KEPT_FRAMES] = 0;
    const bool captured = capture_framebuffer(player);
    frames_timed += captured;
    return captured;
}

static int64_t stop(void)
{
    lookback_opengl_destroy(source);
    lookback_stats stats = {.struct_size = sizeof stats};
    REQUIRE_LOOKBACK(lookback_get_stats(recorder, &stats));
    REQUIRE(stats.frames_encoded > 0 && stats.frames_encoded == stats.frames_captured,
            "of %" PRIu64 " frames captured, %" PRIu64 " were encoded", stats.frames_captured,
            stats.frames_encoded);
    if (output)
        save_clip(recorder, output);
    lookback_destroy(recorder);
    return stats.gpu_ns / (int64_t)stats.frames_encoded;
}

static int64_t stop_itemised(void)
{
    const size_t count = frames_timed < KEPT_FRAMES ? frames_timed : KEPT_FRAMES;
    for (size_t i = 0; i < CALL_COUNT; i++)
        printf("%s %" PRId64 "\n", stand_ins[i].name, percentile(calls[i].ns, count, 50));
    return stop();
}

const gl_recorder gl_lookback_texture = {"texture", start, capture_texture, stop};
const gl_recorder gl_lookback_overlaid = {"overlaid", start_overlaid, capture_texture, stop};
const gl_recorder gl_lookback_framebuffer = {"framebuffer", start, capture_framebuffer, stop};
const gl_recorder gl_lookback_copying = {"copying", start_copying, capture_framebuffer, stop};
const gl_recorder gl_lookback_itemised = {"itemised", start_itemised, capture_itemised,
                                          stop_itemised};
