/* What an overlay takes and refuses, and how it packs its lights. */
#include "overlay/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static lookback_overlay *overlay;

static int enter(void **state)
{
    (void)state;
    return lookback_overlay_create(&overlay);
}

static int leave(void **state)
{
    (void)state;
    lookback_overlay_release(overlay);
    forget_case();
    return 0;
}

#define overlay_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)
#define check_invalid(call, cause) check_error(call, LOOKBACK_ERROR_INVALID, cause)
#define check_layer_refused(cause, ...)                                                            \
    check_invalid(lookback_overlay_set(overlay, &LAYER(__VA_ARGS__), 1), cause)

static void bad_layers_are_refused_by_name(void **state)
{
    (void)state;
    scene *built = scene_create();
    lookback_image *image = scene_add_image(built, 2, 2, 0, patchwork);
    const lookback_shape polygon = LOOKBACK_SHAPE_POLYGON, triangles = LOOKBACK_SHAPE_TRIANGLES;
    const lookback_vertex good[3] = {0}, bad[3] = {{0}, {.v = NAN}};
    check_invalid(lookback_overlay_set(overlay, &(lookback_layer){0}, 1), "struct_size");
    check_invalid(lookback_overlay_set(overlay, &(lookback_layer){sizeof(void *)}, 1),
                  "struct_size");
    check_invalid(lookback_overlay_set(overlay, NULL, 1), "layers");
    check_invalid(lookback_overlay_set(NULL, NULL, 0), "overlay");
    check_layer_refused("flag", .width = 1, .flags = 1 << 20);
    check_layer_refused("shape", .width = 1, .shape = (lookback_shape)9);
    check_layer_refused("destination", .width = 1, .destination = (lookback_destination)3);
    check_layer_refused("unit", .width = 1, .unit = (lookback_unit)4);
    check_layer_refused("", .width = 1, .x = NAN);
    check_layer_refused("", .width = 1, .rotation = INFINITY);
    check_layer_refused("", .width = 1, .color = {NAN});
    check_layer_refused("", .image = image, .crop = {0, 0, NAN, 1});
    check_layer_refused("", .width = 1, .bevel = NAN);
    check_layer_refused("", .width = -1);
    check_layer_refused("", .width = 1, .reserved = 1);
    check_layer_refused("texture", .texture = LOOKBACK_MAX_TEXTURES + 1);
    check_layer_refused("text", .image = image, .text = "both");
    check_layer_refused("text_size", .text = "large", .text_size = LOOKBACK_MAX_TEXT_SIZE + 1);
    check_layer_refused("sides", .width = 1, .shape = polygon, .sides = 2);
    check_layer_refused("sides", .width = 1, .shape = polygon,
                        .sides = LOOKBACK_MAX_POLYGON_SIDES + 1);
    check_layer_refused("vert", .width = 1, .shape = triangles, .vertex_count = 3);
    check_layer_refused("vert", .width = 1, .shape = triangles, .vertices = good,
                        .vertex_count = 2);
    check_layer_refused("", .width = 1, .shape = triangles, .vertices = bad, .vertex_count = 3);
    check_layer_refused("16384", .width = 1, .shape = triangles, .vertices = good,
                        .vertex_count = UINT32_MAX);
    check_layer_refused("redaction", .shape = LOOKBACK_SHAPE_REDACTION, .image = image);
    scene_free(built);
}

static void too_many_layers_or_triangles_are_refused(void **state)
{
    (void)state;
    lookback_layer *layers = must_allocate((LOOKBACK_MAX_LAYERS + 1) * sizeof *layers);
    for (int i = 0; i <= LOOKBACK_MAX_LAYERS; i++)
        layers[i] = LAYER(.width = 1);
    check_ok(lookback_overlay_set(overlay, layers, LOOKBACK_MAX_LAYERS));
    check_invalid(lookback_overlay_set(overlay, layers, LOOKBACK_MAX_LAYERS + 1), "1024");

    lookback_vertex *vertices = must_allocate(3 * LOOKBACK_MAX_TRIANGLES * sizeof *vertices);
    layers[1] = LAYER(.width = 1, .shape = LOOKBACK_SHAPE_TRIANGLES, .vertices = vertices,
                      .vertex_count = 3 * (LOOKBACK_MAX_TRIANGLES - 2));
    check_ok(lookback_overlay_set(overlay, layers, 2));
    layers[1].vertex_count += 3;
    check_invalid(lookback_overlay_set(overlay, layers, 2), "16384");
    free(vertices);
    free(layers);
}

#define check_pixels_refused(cause, ...)                                                           \
    check_invalid(                                                                                 \
        lookback_image_create(&(lookback_pixels){sizeof(lookback_pixels), __VA_ARGS__}, &image),   \
        cause)

static void bad_pixels_are_refused(void **state)
{
    (void)state;
    static const uint8_t rgba[16];
    lookback_image *image = (lookback_image *)&image;
    check_pixels_refused("rgba", 0, NULL, 1, 1);
    check_pixels_refused("0x1", 0, rgba, 0, 1);
    check_pixels_refused("4097", 0, rgba, 1, LOOKBACK_MAX_IMAGE_SIDE + 1);
    check_pixels_refused("pitch", 0, rgba, 2, 2, 7);
    check_pixels_refused("flag", LOOKBACK_TEXTURE_LINEAR, rgba, 1, 1);
    assert_null(image);
    lookback_image_release(NULL);
    lookback_overlay_release(NULL);
}

/* ---- Lights ---- */

typedef float packed_light[2][4];

/* The rest must be no light. */
static void check_lights(const packed_light *expected, int count)
{
    static const packed_light none = {{0, 0, 1, 0}};
    packed_light packed[LOOKBACK_MAX_LIGHTS];
    memset(packed, 0xFF, sizeof packed);
    check_ok(lookback_overlay_get_lights(overlay, packed));
    for (int i = 0; i < LOOKBACK_MAX_LIGHTS; i++)
        for (int k = 0; k < 8; k++)
            check_near(packed[i][k / 4][k % 4], (i < count ? expected[i] : none)[k / 4][k % 4],
                       1e-6);
}

static void lights_are_packed_in_the_order_in_which_they_were_added(void **state)
{
    (void)state;
    const lookback_light lights[] = {
        LIGHT(.intensity = 1),
        LIGHT(.direction = {3e30F, 0, -4e30F}, .color = {1, 2, 0.5F}, .intensity = 3),
        LIGHT(.direction = {0, -1e-30F, 0}, .intensity = -2),
        LIGHT(.direction = {2, 1, 2}, .color = {0, 0, 1}, .intensity = 0.5F)};
    static const packed_light packed[] = {{{0, 0, 1, 1}, {1, 244 / 255.0F, 214 / 255.0F, 1}},
                                          {{0.6F, 0, -0.8F, 1}, {3, 6, 1.5F, 1}},
                                          {{0, -1, 0, 1}, {0, 0, 0, 1}},
                                          {{2 / 3.0F, 1 / 3.0F, 2 / 3.0F, 1}, {0, 0, 0.5F, 1}},
                                          {{0, 0, 1, 1}, {1, 244 / 255.0F, 214 / 255.0F, 1}}};
    uint32_t ids[5];
    for (int i = 0; i < 4; i++) {
        check_lights(packed, i);
        check_ok(lookback_overlay_add_light(overlay, &lights[i], &ids[i]));
    }
    assert_true(lookback_overlay_add_light(overlay, &lights[0], &ids[4]) < 0);
    check_contains(lookback_error_message(), "4");
    check_lights(packed, 4);

    check_ok(lookback_overlay_remove_light(overlay, ids[0]));
    check_lights(packed + 1, 3);
    check_ok(lookback_overlay_add_light(overlay, &lights[0], &ids[4]));
    check_lights(packed + 1, 4);
    check_invalid(lookback_overlay_remove_light(overlay, ids[0]), "light");
    check_invalid(lookback_overlay_set_light(overlay, ids[0], &lights[0]), "light");
    check_invalid(lookback_overlay_remove_light(overlay, 0), "light");
    check_invalid(lookback_overlay_set_light(overlay, ids[1], &LIGHT(.intensity = NAN)), "light");
    check_invalid(lookback_overlay_set_light(overlay, ids[1], &LIGHT(.direction = {INFINITY})),
                  "light");
    for (int i = 4; i > 0; i--) {
        check_lights(packed + 1, i);
        check_ok(lookback_overlay_remove_light(overlay, ids[i]));
    }
    check_lights(packed, 0);
}

static void check_red(float red)
{
    check_lights((const packed_light[]){{{0, 0, 1, 1}, {red, 0, 0, 1}}}, 1);
}

static void lights_are_updated_once_a_frame_unless_forced(void **state)
{
    (void)state;
    uint32_t id;
    check_ok(lookback_overlay_add_light(overlay, &LIGHT(.color = {1}, .intensity = 1), &id));
    check_ok(lookback_overlay_set_light(overlay, id, &LIGHT(.color = {1}, .intensity = 2)));
    check_red(1);
    check_ok(lookback_overlay_update_lights(overlay, 0, false));
    check_red(2);
    check_ok(lookback_overlay_set_light(overlay, id, &LIGHT(.color = {1}, .intensity = 3)));
    check_result(lookback_overlay_update_lights(overlay, 0, false), LOOKBACK_SKIPPED);
    check_red(2);
    check_ok(lookback_overlay_update_lights(overlay, 0, true));
    check_red(3);
    check_ok(lookback_overlay_set_light(overlay, id, &LIGHT(.color = {1}, .intensity = 4)));
    check_result(lookback_overlay_update_lights(overlay, 0, false), LOOKBACK_SKIPPED);
    check_ok(lookback_overlay_update_lights(overlay, 1, false));
    check_red(4);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        overlay_test(bad_layers_are_refused_by_name),
        overlay_test(too_many_layers_or_triangles_are_refused),
        overlay_test(bad_pixels_are_refused),
        overlay_test(lights_are_packed_in_the_order_in_which_they_were_added),
        overlay_test(lights_are_updated_once_a_frame_unless_forced),
    };
    return run_test_program(argc, argv, tests);
}
