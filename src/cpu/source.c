#include <lookback/cpu.h>

#include "base/sized.h"
#include "compose/overlay.h"
#include "compose/picture.h"
#include "core/video.h"
#include "cpu/convert.h"
#include "cpu/heap_surfaces.h"
#include "cpu/paint.h"

#include <stdlib.h>

struct slot {
    lookback_cpu_frame frame;     /* one with `release` is still to be converted */
    const struct lb_scene *scene; /* held until then; null with no overlay */
    struct lb_draw_list list;
};

struct lookback_cpu {
    struct lb_source base;
    lookback_overlay *overlay;
    struct lb_converter *for_host, *for_worker;
    struct slot slots[LB_SLOT_COUNT];
};

static lookback_result take_overlay(struct slot *slot, lookback_overlay *overlay,
                                    const struct lb_surface *surface)
{
    const struct lb_size clip = {surface->width, surface->height};
    const struct lb_picture picture =
        lb_fit_picture((struct lb_size){slot->frame.width, slot->frame.height}, clip, false);
    const struct lb_view view = lb_clip_view(&picture, clip);
    LB_TRY(lb_overlay_hold_for_clip(overlay, &slot->scene));
    const lookback_result result = lb_draw_list_build(&slot->list, slot->scene, &view);
    if (result < 0)
        lb_scene_drop(slot->scene);
    return result;
}

static void draw(struct lb_converter *converter, const struct slot *slot,
                 const struct lb_surface *surface)
{
    lb_convert(converter, &slot->frame, surface);
    if (slot->scene) {
        lb_paint(&slot->list, surface);
        lb_scene_drop(slot->scene);
    }
}

static lookback_result finish(struct lb_source *base, unsigned slot, struct lb_surface *surface,
                              int64_t timeout_ns, struct lb_gpu_cost *cost)
{
    (void)timeout_ns;
    (void)cost;
    lookback_cpu *source = (lookback_cpu *)base;
    const lookback_cpu_frame *frame = &source->slots[slot].frame;
    if (frame->release) {
        draw(source->for_worker, &source->slots[slot], surface);
        frame->release(frame->release_user);
    }
    return LOOKBACK_OK;
}

static void destroy(struct lb_source *base)
{
    lookback_cpu_destroy((lookback_cpu *)base);
}

lookback_result lookback_cpu_create(lookback_recorder *recorder, lookback_cpu **source)
{
    static const struct lb_source_class type = {.finish = finish, .destroy = destroy};
    LB_REQUIRE(source);
    *source = NULL;
    LB_REQUIRE(recorder);
    lookback_cpu *created = calloc(1, sizeof *created);
    if (!created)
        return LB_OUT_OF_MEMORY();
    created->base = (struct lb_source){.device = lb_heap_surface_device(), .type = &type};
    created->overlay = lb_clip_overlay(recorder);
    created->for_host = lb_converter_create();
    created->for_worker = lb_converter_create();
    const lookback_result result = created->for_host && created->for_worker
                                       ? lb_source_attach(&created->base, recorder)
                                       : LB_OUT_OF_MEMORY();
    if (result < 0)
        lookback_cpu_destroy(created);
    else
        *source = created;
    return result;
}

void lookback_cpu_destroy(lookback_cpu *source)
{
    if (!source)
        return;
    lb_source_detach(&source->base);
    for (size_t i = 0; i < LB_SLOT_COUNT; i++)
        lb_draw_list_free(&source->slots[i].list);
    lb_converter_destroy(source->for_host);
    lb_converter_destroy(source->for_worker);
    free(source);
}

static lookback_result read_frame(lookback_cpu_frame *frame, const lookback_cpu_frame *given)
{
    LB_TRY(lb_read_sized(frame, sizeof *frame, given, "lookback_cpu_frame"));
    LB_TRY(lb_check_frame(frame->time_ns, (struct lb_size){frame->width, frame->height},
                          frame->flags));
    if (!frame->pixels)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "lookback_cpu_frame.pixels is null.");
    if (frame->format != LOOKBACK_PIXELS_RGBA && frame->format != LOOKBACK_PIXELS_BGRA)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "Pixel format %d is unknown; use LOOKBACK_PIXELS_RGBA or _BGRA.",
                       (int)frame->format);
    return lb_settle_pitch(&frame->pitch, frame->width);
}

lookback_result lookback_cpu_capture(lookback_cpu *source, const lookback_cpu_frame *frame)
{
    LB_REQUIRE(source);
    LB_REQUIRE(frame);
    lookback_cpu_frame checked;
    LB_TRY(read_frame(&checked, frame));
    struct lb_capture capture;
    lookback_result result = lb_capture_begin(
        &source->base, checked.time_ns, (struct lb_size){checked.width, checked.height}, &capture);
    if (result != LOOKBACK_OK)
        return result;
    struct slot *slot = &source->slots[capture.slot];
    slot->frame = checked;
    if (source->overlay && (result = take_overlay(slot, source->overlay, capture.surface)) < 0) {
        lb_capture_abort(&source->base, &capture, LB_ABORT_FAILED);
        return result;
    }
    if (!checked.release)
        draw(source->for_host, slot, capture.surface);
    lb_capture_commit(&source->base, &capture);
    return LOOKBACK_OK;
}
