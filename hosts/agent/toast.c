#include "agent/toast.h"
#include "agent/problem.h"
#include "agent/worker.h"
#include "session/process.h"
#include "session/settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOWN_NS (2 * LOOKBACK_SECOND)
/* A game that presents nothing for longer shows no toast, which would by then mislead. */
#define PATIENCE_NS (10 * LOOKBACK_SECOND)

/* In pixels, at a scale of one. */
enum { MARGIN = 12, PADDING = 12, STRIPE = 6, PANEL_HEIGHT = 40, TEXT_SIZE = 18 };

static const struct {
    uint32_t tallest_window;
    float scale;
} sizes[] = {{900, 1}, {1600, 1.5F}, {UINT32_MAX, 2.5F}};
enum { SIZE_COUNT = sizeof sizes / sizeof sizes[0] };

static bool enabled;

/* Complete before the first toast is posted, and then constant. */
static struct look {
    lookback_overlay *overlays[2]; /* by whether the clip was saved */
    struct size corner;
} looks[SIZE_COUNT];

/* When the toast ends, with these flags as its lowest bits; zero while there is none. */
enum { SAVED = 1, UNSEEN = 2, FLAGS = SAVED | UNSEEN };
static _Atomic int64_t state;

static void (*_Atomic errand)(void);
static pthread_mutex_t failure_lock = PTHREAD_MUTEX_INITIALIZER;
static char failure[PROBLEM_SIZE];

void toast_init(void)
{
    const char *value = getenv(NO_TOAST_VARIABLE);
    enabled = !value || strcmp(value, "1") != 0;
}

bool toast_is_enabled(void)
{
    return enabled;
}

/* ---- The look ---- */

/* The layer takes a pixel that still has the toast's colour for one that the game has not drawn
 * again, so these are colours that games are unlikely to use. */
static lookback_result set_layers(lookback_overlay *overlay, lookback_image *text, float scale,
                                  bool saved, struct size *corner)
{
    const float text_width = (float)lookback_image_width(text);
    const uint32_t height = (uint32_t)(PANEL_HEIGHT * scale);
    const uint32_t below_text = (height - lookback_image_height(text)) / 2;
    const lookback_layer panel = {
        .struct_size = sizeof panel,
        .destination = LOOKBACK_TO_SCREEN,
        .x = MARGIN * scale,
        .y = -MARGIN * scale,
        .width = (STRIPE + 2 * PADDING) * scale + text_width,
        .height = (float)height,
        .anchor = {0, 1},
        .pivot = {0, 1},
        .color = {27 / 255.0F, 31 / 255.0F, 43 / 255.0F, 1},
    };
    static const float stripes[2][4] = {{233 / 255.0F, 71 / 255.0F, 61 / 255.0F, 1},
                                        {59 / 255.0F, 199 / 255.0F, 113 / 255.0F, 1}};
    static const float ink[4] = {239 / 255.0F, 243 / 255.0F, 249 / 255.0F, 1};
    lookback_layer layers[] = {panel, panel, panel};
    layers[1].width = STRIPE * scale;
    memcpy(layers[1].color, stripes[saved], sizeof ink);
    layers[2].image = text;
    layers[2].x += (STRIPE + PADDING) * scale;
    layers[2].y -= (float)below_text;
    layers[2].width = layers[2].height = 0;
    memcpy(layers[2].color, ink, sizeof ink);

    const uint32_t right = (uint32_t)(panel.x + panel.width);
    corner->width = right > corner->width ? right : corner->width;
    corner->height = (uint32_t)(panel.height - panel.y);
    return lookback_overlay_set(overlay, layers, sizeof layers / sizeof layers[0]);
}

static lookback_result make_overlay(struct look *look, float scale, bool saved)
{
    lookback_image *text = NULL;
    lookback_overlay *overlay = NULL;
    lookback_result result = lookback_image_from_text(saved ? "Clip saved" : "Clip not saved", NULL,
                                                      TEXT_SIZE * scale, &text);
    if (result == LOOKBACK_OK)
        result = lookback_overlay_create(&overlay);
    if (result == LOOKBACK_OK)
        result = set_layers(overlay, text, scale, saved, &look->corner);
    lookback_image_release(text);
    if (result == LOOKBACK_OK)
        look->overlays[saved] = overlay;
    else
        lookback_overlay_release(overlay);
    return result;
}

static bool make_looks(void)
{
    for (int i = 0; i < SIZE_COUNT; i++) {
        for (int saved = 0; saved < 2; saved++) {
            if (!looks[i].overlays[saved] && make_overlay(&looks[i], sizes[i].scale, saved) < 0)
                return false;
        }
    }
    return true;
}

static const struct look *look_for(struct size window)
{
    int index = 0;
    while (window.height > sizes[index].tallest_window)
        index++;
    return &looks[index];
}

struct size toast_corner(struct size window)
{
    const struct size corner = look_for(window)->corner;
    return (struct size){corner.width < window.width ? corner.width : window.width,
                         corner.height < window.height ? corner.height : window.height};
}

/* ---- The time ---- */

static int64_t pack(int64_t end_ns, int64_t flags)
{
    return (end_ns & ~(int64_t)FLAGS) | flags;
}

void toast_post(bool saved)
{
    if (!enabled)
        return;
    if (make_looks())
        state = pack(lookback_now() + PATIENCE_NS, UNSEEN | (saved ? SAVED : 0));
    else
        toast_give_up(lookback_error_message());
}

bool toast_is_due(int64_t now_ns)
{
    return now_ns < state;
}

lookback_overlay *toast_show(struct size window, int64_t now_ns)
{
    int64_t seen = state;
    if (seen & UNSEEN) /* if this fails, a newer toast starts with the next frame */
        atomic_compare_exchange_strong(&state, &seen, pack(now_ns + SHOWN_NS, seen & SAVED));
    return look_for(window)->overlays[seen & SAVED];
}

/* ---- The worker's part ---- */

void toast_ask_worker(void (*prepare)(void))
{
    errand = prepare;
    worker_wake();
}

void toast_give_up(const char *reason)
{
    if (pthread_mutex_trylock(&failure_lock) != 0)
        return;
    snprintf(failure, sizeof failure, "%s", reason);
    pthread_mutex_unlock(&failure_lock);
}

void toast_tend(void)
{
    void (*prepare)(void) = atomic_exchange(&errand, NULL);
    if (prepare)
        prepare();

    pthread_mutex_lock(&failure_lock);
    if (failure[0])
        print_once("cannot show a toast in", failure);
    failure[0] = '\0';
    pthread_mutex_unlock(&failure_lock);
}
