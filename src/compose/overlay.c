#include "compose/overlay.h"

#include "base/error.h"
#include "compose/lights.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* Reused, but never freed before the overlay: a reader may count itself in on one that has just
 * been replaced, and only then find that out. */
struct edition {
    struct lb_scene scene;
    _Atomic unsigned readers;
    struct edition *next;
};

struct lookback_overlay {
    _Atomic unsigned references;
    _Atomic(struct edition *) current;
    _Atomic bool lacks_redaction; /* the latest layers were refused, and may have had one */

    lb_monitor *lock; /* of changes; it guards the rest */
    struct edition *editions;
    struct lb_lights lights;
    bool has_light_frame;
    uint64_t light_frame;
};

const struct lb_scene *lb_overlay_hold(lookback_overlay *overlay)
{
    for (;;) {
        struct edition *edition = overlay->current;
        edition->readers++;
        if (edition == overlay->current)
            return &edition->scene;
        edition->readers--;
    }
}

void lb_scene_drop(const struct lb_scene *scene)
{
    ((struct edition *)scene)->readers--;
}

lookback_result lb_overlay_hold_for_clip(lookback_overlay *overlay, const struct lb_scene **scene)
{
    if (overlay->lacks_redaction)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "lookback_overlay_set() refused layers that may include a redaction, so "
                       "frames are dropped until it succeeds.");
    *scene = lb_overlay_hold(overlay);
    return LOOKBACK_OK;
}

/* Empties the editions that are out of use, and returns one of them. */
static struct edition *sweep(lookback_overlay *overlay)
{
    struct edition *spare = NULL;
    for (struct edition *edition = overlay->editions; edition; edition = edition->next) {
        if (edition != overlay->current && !edition->readers) {
            lb_scene_empty(&edition->scene);
            spare = edition;
        }
    }
    return spare;
}

static struct edition *take_spare(lookback_overlay *overlay)
{
    struct edition *spare = sweep(overlay);
    if (!spare && (spare = calloc(1, sizeof *spare))) {
        spare->next = overlay->editions;
        overlay->editions = spare;
    }
    return spare;
}

static void publish(lookback_overlay *overlay, struct edition *edition)
{
    static _Atomic uint64_t last_revision;
    edition->scene.revision = ++last_revision;
    overlay->current = edition;
    sweep(overlay);
}

lookback_result lookback_overlay_create(lookback_overlay **overlay)
{
    LB_REQUIRE(overlay);
    lookback_overlay *created = *overlay = calloc(1, sizeof *created);
    if (!created)
        return LB_OUT_OF_MEMORY();
    created->references = 1;
    created->lock = lb_monitor_create();
    struct edition *first = take_spare(created);
    if (!created->lock || !first) {
        lookback_overlay_release(created);
        *overlay = NULL;
        return LB_OUT_OF_MEMORY();
    }
    lb_lights_pack(&created->lights, first->scene.lights);
    publish(created, first);
    return LOOKBACK_OK;
}

lookback_overlay *lb_overlay_retain(lookback_overlay *overlay)
{
    if (overlay)
        overlay->references++;
    return overlay;
}

void lookback_overlay_release(lookback_overlay *overlay)
{
    if (!overlay || --overlay->references)
        return;
    for (struct edition *edition = overlay->editions, *next; edition; edition = next) {
        next = edition->next;
        lb_scene_free(&edition->scene);
        free(edition);
    }
    lb_monitor_destroy(overlay->lock);
    free(overlay);
}

static lookback_result publish_layers(lookback_overlay *overlay, const lookback_layer *layers,
                                      uint32_t count)
{
    const struct edition *current = overlay->current;
    struct edition *next = take_spare(overlay);
    if (!next)
        return LB_OUT_OF_MEMORY();
    LB_TRY(lb_scene_read(&next->scene, layers, count, &current->scene));
    memcpy(next->scene.lights, current->scene.lights, sizeof next->scene.lights);
    publish(overlay, next);
    return LOOKBACK_OK;
}

lookback_result lookback_overlay_set(lookback_overlay *overlay, const lookback_layer *layers,
                                     uint32_t count)
{
    LB_REQUIRE(overlay);
    if (count)
        LB_REQUIRE(layers);
    lb_lock(overlay->lock);
    const lookback_result result = publish_layers(overlay, layers, count);
    overlay->lacks_redaction = result < 0 && lb_layers_may_redact(layers, count);
    lb_unlock(overlay->lock);
    return result;
}

/* ---- Lights ---- */

static lookback_result publish_lights(lookback_overlay *overlay, const struct lb_lights *lights)
{
    const struct edition *current = overlay->current;
    struct edition *next = take_spare(overlay);
    if (!next)
        return LB_OUT_OF_MEMORY();
    LB_TRY(lb_scene_copy(&next->scene, &current->scene));
    lb_lights_pack(lights, next->scene.lights);
    publish(overlay, next);
    overlay->lights = *lights;
    return LOOKBACK_OK;
}

lookback_result lookback_overlay_add_light(lookback_overlay *overlay, const lookback_light *light,
                                           uint32_t *id)
{
    LB_REQUIRE(id);
    *id = 0;
    LB_REQUIRE(overlay);
    LB_REQUIRE(light);
    lb_lock(overlay->lock);
    struct lb_lights lights = overlay->lights;
    lookback_result result = lb_lights_add(&lights, light);
    if (result == LOOKBACK_OK)
        result = publish_lights(overlay, &lights);
    lb_unlock(overlay->lock);
    if (result == LOOKBACK_OK)
        *id = lights.last_id;
    return result;
}

lookback_result lookback_overlay_remove_light(lookback_overlay *overlay, uint32_t id)
{
    LB_REQUIRE(overlay);
    lb_lock(overlay->lock);
    struct lb_lights lights = overlay->lights;
    lookback_result result = lb_lights_remove(&lights, id);
    if (result == LOOKBACK_OK)
        result = publish_lights(overlay, &lights);
    lb_unlock(overlay->lock);
    return result;
}

lookback_result lookback_overlay_set_light(lookback_overlay *overlay, uint32_t id,
                                           const lookback_light *light)
{
    LB_REQUIRE(overlay);
    LB_REQUIRE(light);
    lb_lock(overlay->lock);
    const lookback_result result = lb_lights_set(&overlay->lights, id, light);
    lb_unlock(overlay->lock);
    return result;
}

lookback_result lookback_overlay_update_lights(lookback_overlay *overlay, uint64_t frame,
                                               uint32_t force)
{
    LB_REQUIRE(overlay);
    lb_lock(overlay->lock);
    const bool due = force || !overlay->has_light_frame || overlay->light_frame != frame;
    const struct lb_lights lights = overlay->lights;
    const lookback_result result = due ? publish_lights(overlay, &lights) : LOOKBACK_SKIPPED;
    if (result == LOOKBACK_OK) {
        overlay->has_light_frame = true;
        overlay->light_frame = frame;
    }
    lb_unlock(overlay->lock);
    return result;
}

lookback_result lookback_overlay_get_lights(lookback_overlay *overlay,
                                            float packed[LOOKBACK_MAX_LIGHTS][2][4])
{
    LB_REQUIRE(overlay);
    LB_REQUIRE(packed);
    const struct lb_scene *scene = lb_overlay_hold(overlay);
    memcpy(packed, scene->lights, sizeof scene->lights);
    lb_scene_drop(scene);
    return LOOKBACK_OK;
}
