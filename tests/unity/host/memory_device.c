/* The null renderer, and any that the host has only by name. Textures are their pixels. */
#include "device.h"
#include "journal.h"
#include "loaded_plugin.h"

#include <stdlib.h>
#include <string.h>

static bool create_texture(texture *image)
{
    image->native = image->own = host_allocate(texture_bytes(image));
    return true;
}

static void destroy_texture(texture *image)
{
    free(image->own);
}

static void fill(texture *image, const uint8_t *pixels)
{
    memcpy(image->own, pixels, texture_bytes(image));
}

static void clear(texture *image, const uint8_t color[4])
{
    for (size_t i = 0; i < texture_bytes(image); i += 4)
        memcpy((uint8_t *)image->own + i, color, 4);
}

static void read_pixels(texture *image, uint8_t *pixels)
{
    memcpy(pixels, image->own, texture_bytes(image));
}

static void run_event(render_event_fn callback, int event_id, void *data)
{
    plugin_call(RENDER_EVENT, callback, event_id, data);
}

const device_kind memory_device = {
    .send_device_event = plugin_send_device_event,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .fill = fill,
    .clear = clear,
    .read = read_pixels,
    .run_event = run_event,
};
