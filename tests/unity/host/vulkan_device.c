/* The Vulkan renderer, put together from its frames, textures and interface. */
#include "loaded_plugin.h"
#include "vulkan_interface.h"
#include "vulkan_textures.h"
#include "vulkan_watch.h"

static bool start(unity_host_renderer renderer, uint32_t flags)
{
    (void)renderer;
    return frames_open(flags);
}

static void stop(void)
{
    frames_finish();
    vulkan_textures_collect(UINT64_MAX);
    watch_report_leaks();
    frames_close();
}

/* Unity does not promise an idle GPU at any of them, so the host waits only afterwards. */
static void send_device_event(int event)
{
    if (event == DEVICE_INITIALIZE) {
        vulkan_serve_device(true);
        frames_flush();
    }
    if (event == DEVICE_SHUTDOWN)
        frames_discard();
    if (event == DEVICE_BEFORE_RESET)
        frames_flush();
    plugin_send_device_event(event);
    if (event == DEVICE_SHUTDOWN)
        vulkan_serve_device(false);
    if (event != DEVICE_BEFORE_RESET)
        return;
    frames_finish();
    for (uint32_t id = 0; texture_at(id); id++)
        if (!texture_at(id)->destroyed)
            vulkan_texture_move_native(texture_at(id));
}

static void set_target(texture *image)
{
    frames_leave_pass();
    if (frames.target && frames.target != image)
        vulkan_texture_resolve(frames.target);
    frames.target = image;
}

static void end_frame(void)
{
    frames_end();
    vulkan_textures_collect(frames.safe);
}

const device_kind vulkan_device = {
    .start = start,
    .stop = stop,
    .send_device_event = send_device_event,
    .prepare_unload = frames_flush,
    .count_objects = watch_count_objects,
    .create_texture = vulkan_texture_create,
    .destroy_texture = vulkan_texture_destroy,
    .fill = vulkan_texture_fill,
    .clear = vulkan_texture_clear,
    .read = vulkan_texture_read,
    .set_target = set_target,
    .run_event = vulkan_run_event,
    .end_frame = end_frame,
};
