#include "unity/overlays.h"
#include "unity/console.h"

#include <pthread.h>

struct entry {
    uint32_t id; /* zero if it is free */
    lookback_overlay *overlay;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry entries[LOOKBACK_UNITY_MAX_OVERLAYS];
static uint32_t latest_id;
/* Closing this one takes it from here, and leaves the render thread to release it. */
static lookback_overlay *being_drawn;

static struct entry *find(uint32_t id)
{
    for (size_t i = 0; i < LOOKBACK_UNITY_MAX_OVERLAYS; i++)
        if (entries[i].id == id)
            return &entries[i];
    return NULL;
}

lookback_result lookback_unity_open_overlay(uint32_t *id, lookback_overlay **overlay)
{
    if (!id || !overlay)
        return FAIL(LOOKBACK_ERROR_INVALID, "%s() needs `id` and `overlay`.", __func__);
    *id = 0;
    TRY(lookback_overlay_create(overlay));
    pthread_mutex_lock(&lock);
    struct entry *entry = find(0);
    if (entry) {
        *id = ++latest_id;
        *entry = (struct entry){*id, *overlay};
    }
    pthread_mutex_unlock(&lock);
    if (entry)
        return LOOKBACK_OK;
    lookback_overlay_release(*overlay);
    *overlay = NULL;
    return FAIL(LOOKBACK_ERROR_BUSY, "At most %d overlays can be open; dispose of one first.",
                LOOKBACK_UNITY_MAX_OVERLAYS);
}

/* Takes the lock held, and lets it go. */
static void close_entry(struct entry *entry)
{
    lookback_overlay *overlay = NULL;
    if (entry) {
        overlay = entry->overlay;
        *entry = (struct entry){0};
    }
    if (overlay == being_drawn)
        overlay = being_drawn = NULL;
    pthread_mutex_unlock(&lock);
    lookback_overlay_release(overlay);
}

void lookback_unity_close_overlay(uint32_t id)
{
    pthread_mutex_lock(&lock);
    close_entry(find(id));
}

void overlays_close_all(void)
{
    for (size_t i = 0; i < LOOKBACK_UNITY_MAX_OVERLAYS; i++) {
        pthread_mutex_lock(&lock);
        close_entry(&entries[i]);
    }
}

lookback_result overlays_draw(const struct backend *backend, const lookback_unity_draw *draw)
{
    pthread_mutex_lock(&lock);
    const struct entry *entry = find(draw->overlay);
    lookback_overlay *overlay = being_drawn = entry ? entry->overlay : NULL;
    pthread_mutex_unlock(&lock);
    if (!overlay)
        return LOOKBACK_SKIPPED;

    const lookback_result result = backend->draw(overlay, draw);
    pthread_mutex_lock(&lock);
    const bool closed = !being_drawn;
    being_drawn = NULL;
    pthread_mutex_unlock(&lock);
    if (closed)
        lookback_overlay_release(overlay);
    return result;
}
