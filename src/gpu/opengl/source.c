/* The OpenGL source: runs the capture pass in the host's context, and tracks each frame until the
 * GPU has finished it.
 *
 * Only the capturing thread can ask a fence. In a persistently mapped buffer the video thread also
 * watches for the frame's stamp, so that the last frames before a save, a hang or a crash need no
 * further call. There a frame gets a fence only if the host polls or captures again before the
 * stamp was seen, as fences are a fifth of a capture's cost. A finished frame with no stamp was
 * discarded, as by conditional rendering. */
#include "base/numbers.h"
#include "base/sized.h"
#include "compose/overlay.h"
#include "core/video.h"
#include "gpu/opengl/frame.h"
#include "gpu/opengl/pass.h"
#include "gpu/opengl/stopwatch.h"
#include "gpu/planes.h"

#include <stdlib.h>
#include <string.h>

/* Some encoders keep a surface for a while after taking it. */
enum { MOST_SURFACES = 2 * LB_MAX_LENT_SURFACES };

/* OpenGL orders writes to mapped memory only by a fence, so the picture gets this long to follow a
 * stamp that was seen without one. */
#define SETTLE_NS (2 * LOOKBACK_MILLISECOND)
#define DESTROY_PATIENCE_NS (5 * LOOKBACK_SECOND)
#define ABANDON_PATIENCE_NS (200 * LOOKBACK_MILLISECOND)

enum report { REPORT_NONE, REPORT_AWAITED, REPORT_FINISHED, REPORT_LOST };

struct slot {
    /* Set before the frame is committed. */
    struct lb_gl_buffer *buffer;
    uint32_t stamp;
    int64_t began_ns;
    _Atomic enum report report;

    int64_t stamp_seen_ns; /* the video thread's; zero until then */

    GLsync fence; /* the capturing thread's */
};

struct lookback_opengl {
    struct lb_source base;
    lookback_recorder *recorder; /* null once detached */
    struct lb_gl gl;
    enum lb_gl_transfer transfer;
    struct lb_gl_buffer buffers[MOST_SURFACES];
    struct slot slots[LB_SLOT_COUNT];
    lb_wakeup *reported;
    _Atomic int64_t give_up_ns; /* zero until no more reports can come */

    /* The capturing thread's. */
    struct lb_gl_state state;
    struct lb_gl_input input;
    struct lb_gl_pass pass;
    struct lb_gl_overlay drawn;
    struct lb_gl_stopwatch stopwatch;
    unsigned oldest_slot;
    uint32_t latest_stamp;
};

/* ---- The video thread ---- */

static lookback_result allocate_surface(struct lb_surface_device *device,
                                        struct lb_surface *surface)
{
    lookback_opengl *source = (lookback_opengl *)device;
    for (size_t i = 0; i < MOST_SURFACES; i++) {
        if (!source->buffers[i].reserved) {
            surface->native = &source->buffers[i];
            return lb_gl_buffer_reserve(surface->native, source->transfer,
                                        lb_gl_pass_buffer_size(&source->gl, surface));
        }
    }
    return LB_FAIL(LOOKBACK_ERROR_ENCODER, "It wants more than %d surfaces.", MOST_SURFACES);
}

static void free_surface(struct lb_surface_device *device, struct lb_surface *surface)
{
    (void)device;
    lb_gl_buffer_release(surface->native);
}

static lookback_result look_at(const lookback_opengl *source, struct slot *slot, int64_t now_ns)
{
    const enum report report = slot->report;
    if (report != REPORT_AWAITED)
        return report == REPORT_FINISHED && lb_gl_buffer_has_stamp(slot->buffer, slot->stamp)
                   ? LOOKBACK_OK
                   : LOOKBACK_SKIPPED;
    if (slot->stamp_seen_ns)
        return now_ns - slot->stamp_seen_ns >= SETTLE_NS ? LOOKBACK_OK : LOOKBACK_PENDING;
    if (source->transfer == LB_GL_PERSISTENT && lb_gl_buffer_has_stamp(slot->buffer, slot->stamp)) {
        slot->stamp_seen_ns = lb_monotonic_ns();
        return LOOKBACK_PENDING;
    }
    const int64_t give_up_ns = source->give_up_ns;
    return give_up_ns && now_ns >= give_up_ns ? LOOKBACK_SKIPPED : LOOKBACK_PENDING;
}

static lookback_result finish(struct lb_source *base, unsigned index, struct lb_surface *surface,
                              int64_t timeout_ns, struct lb_gpu_cost *cost)
{
    lookback_opengl *source = (lookback_opengl *)base;
    struct slot *slot = &source->slots[index];
    const int64_t now_ns = lb_monotonic_ns();
    const lookback_result result = look_at(source, slot, now_ns);
    if (result == LOOKBACK_PENDING) {
        /* Looks grow rarer as a frame gets late. */
        const int64_t pause_ns =
            slot->stamp_seen_ns ? SETTLE_NS : LB_MAX(SETTLE_NS, (now_ns - slot->began_ns) / 8);
        const bool watches = source->transfer == LB_GL_PERSISTENT;
        lb_wakeup_wait(source->reported,
                       lb_deadline(watches ? LB_MIN(pause_ns, timeout_ns) : timeout_ns));
        return result;
    }
    slot->stamp_seen_ns = 0;
    slot->report = REPORT_NONE;
    if (result == LOOKBACK_OK) {
        surface->memory = slot->buffer->memory;
        cost->bytes_from_gpu =
            source->gl.has.compute ? lb_planes_bytes_written(surface) : slot->buffer->size;
    }
    return result;
}

/* ---- The capturing thread ---- */

static void drop_fence(const struct lb_gl *gl, struct slot *slot)
{
    if (slot->fence)
        gl->DeleteSync(slot->fence);
    slot->fence = NULL;
}

static GLenum wait_for_fence(const struct lb_gl *gl, GLsync fence, int64_t deadline_ns)
{
    GLenum status = GL_TIMEOUT_EXPIRED;
    /* A second at a time, since not every driver takes a longer timeout at its word. */
    for (int64_t left_ns = 1; status == GL_TIMEOUT_EXPIRED && left_ns > 0;) {
        left_ns = deadline_ns ? LB_MAX(deadline_ns - lb_monotonic_ns(), 0) : 0;
        status = gl->ClientWaitSync(fence, 0, (GLuint64)LB_MIN(left_ns, LOOKBACK_SECOND));
    }
    return status;
}

/* The video thread may have taken the frame by its stamp, in which case the buffer is not ours. */
static lookback_result report_slot(lookback_opengl *source, struct slot *slot, int64_t deadline_ns)
{
    const GLenum status = wait_for_fence(&source->gl, slot->fence, deadline_ns);
    if (status == GL_TIMEOUT_EXPIRED)
        return LOOKBACK_PENDING;
    const bool signalled = status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
    const bool persistent = source->transfer == LB_GL_PERSISTENT;
    const bool readable =
        signalled && (persistent || lb_gl_buffer_collect(slot->buffer, &source->state));
    drop_fence(&source->gl, slot);
    slot->report = readable ? REPORT_FINISHED : REPORT_LOST;
    /* A video thread that watches for stamps wakes by itself, which spares a system call. */
    if (!persistent || deadline_ns)
        lb_wakeup_post(source->reported);
    if (!signalled)
        return LB_GL_LOST();
    return readable ? LOOKBACK_OK : LB_FAIL(LOOKBACK_ERROR_GPU, "OpenGL cannot map a buffer.");
}

static lookback_result check_attached(const lookback_opengl *source)
{
    if (!source->recorder)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The source is detached; destroy or abandon it.");
    return LOOKBACK_OK;
}

/* Returns how many it made, which still need a flush, or an error. */
static int fence_awaited_frames(lookback_opengl *source)
{
    int made = 0;
    for (struct slot *slot = source->slots; slot < source->slots + LB_SLOT_COUNT; slot++) {
        if (slot->fence || slot->report != REPORT_AWAITED)
            continue;
        slot->fence = source->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        if (!slot->fence)
            return LB_GL_LOST();
        made++;
    }
    return made;
}

static lookback_result report_frames(lookback_opengl *source, int64_t timeout_ns)
{
    const int64_t deadline_ns = timeout_ns > 0 ? lb_deadline(timeout_ns) : 0;
    lookback_result result = LOOKBACK_OK;
    for (unsigned i = 0; i < LB_SLOT_COUNT && result == LOOKBACK_OK; i++) {
        struct slot *slot = &source->slots[(source->oldest_slot + i) % LB_SLOT_COUNT];
        if (slot->fence)
            result = report_slot(source, slot, deadline_ns);
    }
    lb_gl_restore(&source->state);
    return result;
}

static lookback_result poll_frames(lookback_opengl *source, int64_t timeout_ns)
{
    const int made = fence_awaited_frames(source);
    if (made < 0)
        return (lookback_result)made;
    if (made)
        source->gl.Flush();
    const lookback_result result = report_frames(source, timeout_ns);
    if (result == LOOKBACK_OK)
        source->recorder->counters.gpu_ns +=
            lb_gl_stopwatch_collect(&source->stopwatch, &source->state);
    lb_gl_restore(&source->state);
    return result;
}

/* Returns LOOKBACK_SKIPPED if nothing of it shows. */
static lookback_result bind_overlay(lookback_opengl *source, const struct lb_picture *picture,
                                    const lookback_texture *textures,
                                    const struct lb_surface *surface)
{
    lookback_overlay *overlay = lb_clip_overlay(source->recorder);
    if (!overlay)
        return LOOKBACK_SKIPPED;
    struct lb_view view = lb_clip_view(picture, (struct lb_size){surface->width, surface->height});
    memcpy(view.textures, textures, sizeof view.textures);
    const struct lb_scene *scene;
    LB_TRY(lb_overlay_hold_for_clip(overlay, &scene));
    const lookback_result result = lb_gl_overlay_bind(&source->drawn, &source->state, scene, &view);
    lb_scene_drop(scene);
    return result;
}

static lookback_result run_pass(lookback_opengl *source, const lookback_opengl_frame *frame,
                                struct slot *slot, const struct lb_surface *surface)
{
    const struct lb_gl *gl = &source->gl;
    struct lb_gl_state *state = &source->state;
    LB_TRY(lb_gl_check_not_in_list(gl));
    LB_TRY(lb_gl_buffer_prepare(slot->buffer, state));
    if (fence_awaited_frames(source) < 0)
        return LOOKBACK_ERROR_GPU;
    source->recorder->counters.gpu_ns += lb_gl_stopwatch_start(&source->stopwatch, state);
    enum lb_storage storage;
    LB_TRY(lb_gl_input_bind(&source->input, state, frame, &storage));
    struct lb_picture picture = lb_fit_picture((struct lb_size){frame->width, frame->height},
                                               (struct lb_size){surface->width, surface->height},
                                               frame->flags & LOOKBACK_FRAME_BOTTOM_UP);
    lb_picture_set_color(&picture, storage, frame->color, frame->white_nits, frame->peak_nits);
    const lookback_result overlaid = bind_overlay(source, &picture, frame->textures, surface);
    LB_TRY(overlaid);
    LB_TRY(lb_gl_pass_run(&source->pass, state, &picture, storage,
                          overlaid == LOOKBACK_OK ? &source->drawn : NULL, surface, slot->stamp));
    lb_gl_stopwatch_stop(&source->stopwatch, gl);
    slot->report = REPORT_AWAITED;
    if (source->transfer != LB_GL_PERSISTENT && fence_awaited_frames(source) < 0)
        return LOOKBACK_ERROR_GPU;
    /* The host may not swap, or may hang first. */
    gl->Flush();
    return LOOKBACK_OK;
}

lookback_result lookback_opengl_capture(lookback_opengl *source, const lookback_opengl_frame *frame)
{
    LB_REQUIRE(source);
    LB_REQUIRE(frame);
    lookback_opengl_frame checked;
    LB_TRY(lb_gl_read_frame(&checked, frame, &source->gl));
    lookback_texture textures[LOOKBACK_MAX_TEXTURES];
    LB_TRY(lb_read_textures(textures, checked.textures, checked.texture_count));
    checked.textures = textures;
    LB_TRY(check_attached(source));
    LB_TRY(report_frames(source, 0));
    struct lb_capture capture;
    lookback_result result = lb_capture_begin(
        &source->base, checked.time_ns, (struct lb_size){checked.width, checked.height}, &capture);
    if (result != LOOKBACK_OK)
        return result;

    struct slot *slot = &source->slots[capture.slot];
    drop_fence(&source->gl, slot);
    slot->buffer = capture.surface->native;
    slot->stamp = ++source->latest_stamp | 1U << 31; /* never the zero of new memory */
    slot->began_ns = capture.began_ns;
    slot->report = REPORT_NONE;
    result = run_pass(source, &checked, slot, capture.surface);
    lb_gl_restore(&source->state);
    if (result < 0) {
        slot->report = REPORT_NONE;
        lb_capture_abort(&source->base, &capture, LB_ABORT_FAILED);
        return result;
    }
    source->oldest_slot = (capture.slot + 1) % LB_SLOT_COUNT;
    lb_capture_commit(&source->base, &capture);
    return capture.may_wait ? poll_frames(source, LOOKBACK_FOREVER) : LOOKBACK_OK;
}

lookback_result lookback_opengl_poll(lookback_opengl *source, int64_t timeout_ns)
{
    LB_REQUIRE(source);
    LB_TRY(check_attached(source));
    return poll_frames(source, timeout_ns);
}

/* ---- Creating and destroying ---- */

static void abandon(struct lb_source *base)
{
    lookback_opengl_abandon((lookback_opengl *)base);
}

static lookback_result set_up(lookback_opengl *source, const lookback_opengl_options *options)
{
    static const struct lb_source_class type = {
        .draws_on_gpu = true, .finish = finish, .destroy = abandon};
    source->base.type = &type;
    source->base.device = (struct lb_surface_device){
        .surface_kinds = LB_SURFACE_HOST_NV12 | LB_SURFACE_HOST_I420,
        .allocate = allocate_surface,
        .free = free_surface,
    };
    source->base.opens_in_background = options->flags & LOOKBACK_OPENGL_OPEN_IN_BACKGROUND;
    source->state.gl = &source->gl;
    source->transfer = options->flags & LOOKBACK_OPENGL_COPY ? LB_GL_COPIED
                       : source->gl.has.buffer_storage       ? LB_GL_PERSISTENT
                                                             : LB_GL_MAPPED;
    /* New storage may still hold an earlier source's stamps. */
    source->latest_stamp = (uint32_t)(lb_monotonic_ns() / 1000);
    source->reported = lb_wakeup_create();
    if (!source->reported)
        return LB_OUT_OF_MEMORY();
    LB_TRY(lb_gl_pass_create(&source->pass, &source->gl, lb_clip_overlay(source->recorder)));
    LB_TRY(lb_source_attach(&source->base, source->recorder));

    static const char *const transfers[] = {
        [LB_GL_PERSISTENT] = "persistently mapped buffers",
        [LB_GL_MAPPED] = "fenced pixel buffers",
        [LB_GL_COPIED] = "fenced pixel buffers that are copied",
    };
    lb_log(source->recorder, LOOKBACK_LOG_DEBUG, "Capturing with a %s shader into %s.",
           source->gl.has.compute ? "compute" : "fragment", transfers[source->transfer]);
    return LOOKBACK_OK;
}

lookback_result lookback_opengl_create(lookback_recorder *recorder,
                                       const lookback_opengl_options *options,
                                       lookback_opengl **source)
{
    LB_REQUIRE(source);
    *source = NULL;
    LB_REQUIRE(recorder);
    lookback_opengl_options checked;
    LB_TRY(lb_read_sized(&checked, sizeof checked, options, "lookback_opengl_options"));
    if (checked.flags & ~(uint32_t)(LOOKBACK_OPENGL_COPY | LOOKBACK_OPENGL_OPEN_IN_BACKGROUND))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "lookback_opengl_options has unknown flags: 0x%x.",
                       checked.flags);
    struct lb_gl gl;
    LB_TRY(lb_gl_load(&gl, checked.get_proc_address));

    lookback_opengl *created = calloc(1, sizeof *created);
    if (!created)
        return LB_OUT_OF_MEMORY();
    created->recorder = recorder;
    created->gl = gl;
    const lookback_result result = set_up(created, &checked);
    if (result < 0)
        lookback_opengl_destroy(created);
    else
        *source = created;
    return result;
}

/* Afterwards nothing reads the context's memory. */
static void detach(lookback_opengl *source, int64_t patience_ns)
{
    source->give_up_ns = lb_deadline(patience_ns);
    if (source->reported)
        lb_wakeup_post(source->reported);
    lb_source_detach(&source->base);
    lb_wakeup_destroy(source->reported);
    source->recorder = NULL;
}

void lookback_opengl_detach(lookback_opengl *source)
{
    if (source && source->recorder)
        detach(source, source->transfer == LB_GL_PERSISTENT ? ABANDON_PATIENCE_NS : 0);
}

void lookback_opengl_destroy(lookback_opengl *source)
{
    if (!source)
        return;
    const struct lb_gl *gl = &source->gl;
    if (source->recorder) {
        poll_frames(source, DESTROY_PATIENCE_NS);
        detach(source, 0);
    }
    /* OpenGL keeps whatever a hung GPU still uses. */
    for (size_t i = 0; i < LB_SLOT_COUNT; i++)
        drop_fence(gl, &source->slots[i]);
    lb_gl_stopwatch_destroy(&source->stopwatch, gl);
    for (size_t i = 0; i < MOST_SURFACES; i++)
        lb_gl_buffer_destroy(&source->buffers[i], gl);
    lb_gl_input_destroy(&source->input, gl);
    lb_gl_pass_destroy(&source->pass, gl);
    lb_gl_overlay_destroy(&source->drawn, gl);
    free(source);
}

void lookback_opengl_abandon(lookback_opengl *source)
{
    if (!source)
        return;
    lookback_opengl_detach(source);
    lb_gl_overlay_destroy(&source->drawn, NULL);
    free(source);
}
