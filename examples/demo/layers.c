#include "demo/layers.h"

#include <math.h>

enum { MOST_LAYERS = 64, GRAPH_STEPS = 24, CHAT_X = 24, CHAT_Y = 584, CHAT_WIDTH = 330 };
enum { CHAT_HEIGHT = 112 };

typedef struct list {
    lookback_layer items[MOST_LAYERS];
    uint32_t count;
    lookback_vertex vertices[6 * GRAPH_STEPS];
} list;

static void add(list *to, lookback_layer layer)
{
    layer.struct_size = sizeof layer;
    to->items[to->count++] = layer;
}

/* `align` is 0 for the left and 1 for the right. */
static lookback_layer *add_caption(list *to, const char *text, float x, float y, float align)
{
    add(to, (lookback_layer){.text = text,
                             .text_size = 18,
                             .x = x,
                             .y = y,
                             .pivot = {align},
                             .color = {0.86f, 0.9f, 0.97f, 1}});
    return &to->items[to->count - 1];
}

/* A bevelled panel, a medal with a normal map and a turning polygon, all under the one light. */
static void add_title(list *to, const layers *drawn, float seconds)
{
    add(to, (lookback_layer){.flags = LOOKBACK_LAYER_LIT,
                             .x = 24,
                             .y = 24,
                             .width = 372,
                             .height = 100,
                             .bevel = 8,
                             .ambient = 0.35f,
                             .color = {0.2f, 0.29f, 0.52f, 1}});
    add(to, (lookback_layer){.flags = LOOKBACK_LAYER_LIT,
                             .shape = LOOKBACK_SHAPE_POLYGON,
                             .sides = 32,
                             .x = 42,
                             .y = 40,
                             .width = 68,
                             .ambient = 0.25f,
                             .color = {1, 0.76f, 0.26f, 1},
                             .normal_map = drawn->images[ART_MEDAL]});
    add(to, (lookback_layer){.flags = LOOKBACK_LAYER_LIT,
                             .shape = LOOKBACK_SHAPE_POLYGON,
                             .sides = 6,
                             .x = 350,
                             .y = 74,
                             .width = 56,
                             .pivot = {0.5f, 0.5f},
                             .rotation = -0.6f * seconds,
                             .bevel = 13,
                             .ambient = 0.25f,
                             .color = {0.3f, 0.9f, 0.75f, 1}});
    add(to, (lookback_layer){
                .text = "Lookback", .text_size = 40, .x = 216, .y = 74, .pivot = {0.5f, 0.5f}});
    add_caption(to, "Lit layers, one moving light", 24, 132, 0);
}

/* The polygons turn, and the picture behind them stays still. */
static void add_mask(list *to, const layers *drawn, float seconds)
{
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 4; column++) {
            const float phase = 3 * seconds - 0.7f * (float)(row + column);
            add(to, (lookback_layer){.flags = LOOKBACK_LAYER_MAP_TO_SCREEN,
                                     .shape = LOOKBACK_SHAPE_POLYGON,
                                     .sides = (uint32_t)(3 + row + column),
                                     .image = drawn->images[ART_RAINBOW],
                                     .x = (float)(48 + 50 * column),
                                     .y = (float)(236 + 50 * row),
                                     .width = 44 + 5 * sinf(phase),
                                     .height = 44 + 5 * sinf(phase),
                                     .pivot = {0.5f, 0.5f},
                                     .rotation = seconds});
        }
    }
    add_caption(to, "A mask of polygons", 24, 472, 0);
}

/* A point on the curve of the left cube's height over the last two seconds, or below it. */
static lookback_vertex graph_vertex(int step, float seconds, float share)
{
    const float x = (float)step / GRAPH_STEPS, time = seconds + 2 * x;
    const float phase = time - floorf(time), height = share * (0.1f + 3.6f * phase * (1 - phase));
    return (lookback_vertex){
        .x = x, .y = 1 - height, .color = {1, 0.3f + 0.5f * height, 0.2f, 0.2f + 0.75f * height}};
}

static void add_graph(list *to, float seconds)
{
    static const struct {
        int step;
        float share;
    } corners[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (int i = 0; i < 6 * GRAPH_STEPS; i++)
        to->vertices[i] = graph_vertex(i / 6 + corners[i % 6].step, seconds, corners[i % 6].share);
    add(to, (lookback_layer){.shape = LOOKBACK_SHAPE_TRIANGLES,
                             .vertices = to->vertices,
                             .vertex_count = 6 * GRAPH_STEPS,
                             .x = 540,
                             .y = 600,
                             .width = 200,
                             .height = 62});
    add_caption(to, "A list of triangles", 640, 668, 0.5f);
}

static void add_border(list *to, float x, float y, float width, float height)
{
    const float sides[4][4] = {{-2, -2, width + 4, 2},
                               {-2, height, width + 4, 2},
                               {-2, 0, 2, height},
                               {width, 0, 2, height}};
    for (int i = 0; i < 4; i++)
        add(to, (lookback_layer){.x = x + sides[i][0],
                                 .y = y + sides[i][1],
                                 .width = sides[i][2],
                                 .height = sides[i][3],
                                 .color = {0.78f, 0.83f, 0.92f, 1}});
}

/* The first is left for the copy to fill. The second shows a texture that the draw is lent. */
static void add_insets(list *to)
{
    add_border(to, INSET_X, INSET_Y, INSET_WIDTH, INSET_HEIGHT);
    add_caption(to, "A copy of the player's screen", 1256, 234, 1);
    add_border(to, 1030, 336, 224, 126);
    add(to, (lookback_layer){.texture = 1,
                             .crop = {0.2f, 0.14f, 0.8f, 0.74f},
                             .x = 1030,
                             .y = 336,
                             .width = 224,
                             .height = 126});
    add_caption(to, "Three effects in one pass", 1256, 472, 1);
}

static void add_chat(list *to)
{
    add(to, (lookback_layer){.x = CHAT_X,
                             .y = CHAT_Y,
                             .width = CHAT_WIDTH,
                             .height = CHAT_HEIGHT,
                             .color = {0.93f, 0.95f, 1, 0.9f}});
    add(to, (lookback_layer){.text = "Team: nice jump!\nRoom code: 4821",
                             .text_size = 36,
                             .x = CHAT_X + 14,
                             .y = CHAT_Y + CHAT_HEIGHT / 2.0f,
                             .pivot = {0, 0.5f},
                             .color = {0.1f, 0.13f, 0.25f, 1}});
}

static void add_clip_only(list *to, const layers *drawn)
{
    add(to, (lookback_layer){.shape = LOOKBACK_SHAPE_REDACTION,
                             .x = CHAT_X,
                             .y = CHAT_Y,
                             .width = CHAT_WIDTH,
                             .height = CHAT_HEIGHT});
    /* The inset is a copy of the screen, so it shows the chat again. */
    const float scale = INSET_WIDTH / 1280.0f;
    add(to, (lookback_layer){.shape = LOOKBACK_SHAPE_REDACTION,
                             .x = INSET_X + CHAT_X * scale,
                             .y = INSET_Y + CHAT_Y * scale,
                             .width = CHAT_WIDTH * scale,
                             .height = CHAT_HEIGHT * scale});
    add_caption(to, "Chat, redacted", CHAT_X + CHAT_WIDTH / 2.0f, CHAT_Y + 44, 0.5f)->destination =
        LOOKBACK_TO_CLIP;
    add(to, (lookback_layer){.destination = LOOKBACK_TO_CLIP,
                             .image = drawn->images[ART_LOGO],
                             .anchor = {1, 1},
                             .pivot = {1, 1},
                             .x = -20,
                             .y = -22,
                             .width = 72,
                             .fade = 0.2f});
    add(to, (lookback_layer){.destination = LOOKBACK_TO_CLIP,
                             .text = "Build 1234",
                             .text_size = 28,
                             .anchor = {1, 1},
                             .pivot = {1, 1},
                             .x = -100,
                             .y = -54,
                             .fade = 0.2f});
    add_caption(to, "In the clip only", 1180, 668, 1)->destination = LOOKBACK_TO_CLIP;
}

static void add_screen_only(list *to, float seconds)
{
    add(to, (lookback_layer){.destination = LOOKBACK_TO_SCREEN,
                             .shape = LOOKBACK_SHAPE_POLYGON,
                             .sides = 24,
                             .x = 980,
                             .y = 600,
                             .width = 80,
                             .fade = 0.2f - 0.2f * cosf(6.28f * seconds),
                             .color = {1, 0.12f, 0.12f, 1}});
    add(to, (lookback_layer){.destination = LOOKBACK_TO_SCREEN,
                             .text = "REC",
                             .text_size = 84,
                             .x = 1076,
                             .y = 640,
                             .pivot = {0, 0.5f}});
}

/* It circles the viewer. */
static lookback_light light_at(float seconds)
{
    return (lookback_light){
        .struct_size = sizeof(lookback_light),
        .direction = {cosf(3.14f * seconds + 4), sinf(3.14f * seconds + 4), 0.8f},
        .intensity = 1,
    };
}

lookback_result layers_create(layers *drawn)
{
    *drawn = (layers){0};
    const lookback_light light = light_at(0);
    lookback_result result = lookback_overlay_create(&drawn->hud);
    if (result == LOOKBACK_OK)
        result = lookback_overlay_add_light(drawn->hud, &light, &drawn->light);
    for (art which = 0; result == LOOKBACK_OK && which < ART_COUNT; which++)
        result = art_create(which, &drawn->images[which]);
    return result == LOOKBACK_OK ? lookback_overlay_create(&drawn->overlay) : result;
}

static lookback_result move_hud(const layers *drawn, float seconds, uint64_t frame)
{
    list all = {.count = 0};
    add_title(&all, drawn, seconds);
    add_mask(&all, drawn, seconds);
    add_graph(&all, seconds);
    add_insets(&all);
    add_chat(&all);

    const lookback_light light = light_at(seconds);
    lookback_result result = lookback_overlay_set(drawn->hud, all.items, all.count);
    if (result == LOOKBACK_OK)
        result = lookback_overlay_set_light(drawn->hud, drawn->light, &light);
    return result == LOOKBACK_OK ? lookback_overlay_update_lights(drawn->hud, frame, 0) : result;
}

lookback_result layers_move(layers *drawn, double seconds, uint64_t frame)
{
    list all = {.count = 0};
    add_clip_only(&all, drawn);
    add_screen_only(&all, (float)seconds);
    const lookback_result result = lookback_overlay_set(drawn->overlay, all.items, all.count);
    return result == LOOKBACK_OK ? move_hud(drawn, (float)seconds, frame) : result;
}

void layers_destroy(layers *drawn)
{
    lookback_overlay_release(drawn->hud);
    lookback_overlay_release(drawn->overlay);
    for (art which = 0; which < ART_COUNT; which++)
        lookback_image_release(drawn->images[which]);
    *drawn = (layers){0};
}
