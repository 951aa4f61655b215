/* Gives the capture shaders, the CPU converter and their twin the same random pictures, and
 * compares every byte of the surface that reaches the encoder. */
#include "doubles/encoder.h"
#include "rig/opengl_host.h"
#include "rig/texels.h"
#include "rig/vulkan_host.h"
#include "twin/twin.h"

#include <lookback/cpu.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Unscaled, only rounding differs. A sampler may decode sRGB from a table, and interpolate in eight
 * bits. */
#define UNSCALED_TOLERANCE 0.75
#define DECODED_TOLERANCE 1.0
#define SCALED_TOLERANCE 2.0

typedef struct format_case {
    VkFormat format;
    enum lb_storage storage;
    lookback_color color;
    int steps;        /* values are multiples of 1 / steps, which the format holds exactly */
    double low, high; /* and lie in this range */
} format_case;

static const format_case formats[] = {
    {VK_FORMAT_R8G8B8A8_UNORM, LB_STORAGE_UNORM, LOOKBACK_COLOR_DEFAULT, 255, 0, 1},
    {VK_FORMAT_R8G8B8A8_SRGB, LB_STORAGE_SRGB, LOOKBACK_COLOR_DEFAULT, 255, 0, 1},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, LB_STORAGE_UNORM, LOOKBACK_COLOR_DEFAULT, 1023, 0, 1},
    /* Near grey, since the edge of BT.709's gamut magnifies any rounding. */
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, LB_STORAGE_UNORM, LOOKBACK_COLOR_PQ, 1023, 0.55, 0.62},
    {VK_FORMAT_R16G16B16A16_SFLOAT, LB_STORAGE_FLOAT, LOOKBACK_COLOR_DEFAULT, 1024, 0.1, 1.5},
    {VK_FORMAT_R16G16B16A16_SFLOAT, LB_STORAGE_FLOAT, LOOKBACK_COLOR_SRGB, 1024, -0.5, 1.5},
    {VK_FORMAT_R16G16B16A16_SFLOAT, LB_STORAGE_FLOAT, LOOKBACK_COLOR_SCRGB, 64, 1, 16},
};

static const struct lb_size clip_size = {70, 38}; /* no multiple of a block or a workgroup */
static const struct lb_size source_sizes[] = {
    {70, 38},  {71, 39},   {40, 38},  {70, 20}, /* unscaled: whole, cropped and boxed both ways */
    {105, 57}, {210, 114}, {333, 41}, {45, 300}, {72, 40}, {23, 17}, {1, 1}, {700, 380},
};

typedef struct kept_surface {
    struct lb_surface surface;
    uint8_t bytes[16384];
} kept_surface;

typedef struct random_picture {
    twin_source source;
    double *colors;
    uint8_t *texels;
} random_picture;

static void keep_surface(void *user, const struct lb_surface *surface)
{
    kept_surface *kept = user;
    kept->surface = *surface;
    memcpy(kept->bytes, surface->memory, surface->size < sizeof kept->bytes ? surface->size : 0);
}

static game *start_game(const source_kind *kind, const char *encoder, kept_surface *kept)
{
    encoder_double *encoders = encoder_double_reset();
    encoders->inspect = keep_surface;
    encoders->user = kept;
    return game_start(kind,
                      OPTIONS(.width = clip_size.width, .height = clip_size.height,
                              .encoder = encoder, .module_directory = encoder_double_directory()));
}

static random_picture make_picture(const format_case *format, struct lb_size size, uint32_t *seed)
{
    const size_t pixels = (size_t)size.width * size.height, bytes = texel_bytes(format->format);
    random_picture made = {.colors = must_allocate(pixels * 3 * sizeof(double)),
                           .texels = must_allocate(pixels * bytes)};
    for (size_t i = 0; i < pixels; i++) {
        double stored[3];
        for (size_t channel = 0; channel < 3; channel++) {
            const double value =
                format->low + (format->high - format->low) * next_random(seed) / UINT32_MAX;
            stored[channel] = round(value * format->steps) / format->steps;
            made.colors[3 * i + channel] = format->storage == LB_STORAGE_SRGB
                                               ? srgb_to_linear(stored[channel])
                                               : stored[channel];
        }
        texel_store(format->format, stored, made.texels + i * bytes);
    }
    made.source = (twin_source){made.colors, (int)size.width, (int)size.height};
    return made;
}

static int byte_at(const kept_surface *kept, int plane, int x, int y)
{
    const struct lb_surface *surface = &kept->surface;
    if (plane > 0 && surface->kind == LB_SURFACE_HOST_NV12) {
        x = 2 * x + plane - 1;
        plane = 1;
    }
    return kept->bytes[surface->offsets[plane] + (size_t)y * surface->pitches[plane] + (size_t)x];
}

/* A sampler may round its weights to 1/256. An sRGB source is filtered in linear light, where that
 * much of a bright neighbour is several levels in a dark channel. */
static double weight_error(const twin_source *source, const struct lb_picture *fitted, int x, int y)
{
    const size_t count = (size_t)source->width * (size_t)source->height * 3;
    double *darker = must_allocate(count * sizeof *darker), expected[3], nudged[3];
    for (size_t i = 0; i < count; i++)
        darker[i] = source->colors[i] - 1.0 / 256;
    twin_pixel(source, fitted, x, y, expected);
    twin_pixel(&(twin_source){darker, source->width, source->height}, fitted, x, y, nudged);
    free(darker);
    return expected[0] - nudged[0];
}

static void check_against_twin(const kept_surface *kept, const twin_source *source,
                               const struct lb_picture *fitted, enum lb_storage storage)
{
    const double unscaled = storage == LB_STORAGE_SRGB ? DECODED_TOLERANCE : UNSCALED_TOLERANCE;
    const double tolerance = lb_picture_is_unscaled(fitted) ? unscaled : SCALED_TOLERANCE;
    for (int y = 0; y < (int)clip_size.height; y += 2) {
        for (int x = 0; x < (int)clip_size.width; x += 2) {
            double blue = 0, red = 0;
            for (int corner = 0; corner < 4; corner++) {
                double expected[3];
                twin_pixel(source, fitted, x + corner % 2, y + corner / 2, expected);
                const int luma = byte_at(kept, 0, x + corner % 2, y + corner / 2);
                if (fabs(luma - expected[0]) > tolerance)
                    check_near(
                        luma, expected[0],
                        tolerance +
                            (storage == LB_STORAGE_SRGB && !lb_picture_is_unscaled(fitted)
                                 ? weight_error(source, fitted, x + corner % 2, y + corner / 2)
                                 : 0));
                blue += expected[1] / 4;
                red += expected[2] / 4;
            }
            check_near(byte_at(kept, 1, x / 2, y / 2), blue, tolerance);
            check_near(byte_at(kept, 2, x / 2, y / 2), red, tolerance);
        }
    }
}

static void capture_with_vulkan(game *running, const format_case *format,
                                const random_picture *made, bool bottom_up)
{
    vulkan_host *host = running->source;
    headless_image image =
        vulkan_host_upload(host, format->format, made->source.width, made->source.height,
                           made->texels, VK_IMAGE_LAYOUT_GENERAL);
    lookback_vulkan_frame frame = game_next_frame(running, &image);
    frame.color = format->color;
    frame.flags = bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0;
    check_ok(vulkan_host_capture(host, &frame));
    headless_image_destroy(&host->gpu, &image);
}

static GLuint upload_to_opengl(const format_case *format, const random_picture *made)
{
    const bool deep = format->format == VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    GLenum internal = deep ? GL_RGB10_A2 : GL_RGBA8;
    GLenum type = deep ? GL_UNSIGNED_INT_2_10_10_10_REV : GL_UNSIGNED_BYTE;
    if (format->storage == LB_STORAGE_SRGB)
        internal = GL_SRGB8_ALPHA8;
    if (format->storage == LB_STORAGE_FLOAT)
        internal = GL_RGBA16F, type = GL_HALF_FLOAT;
    return opengl_texture(internal, made->source.width, made->source.height, GL_RGBA, type,
                          made->texels);
}

static void capture_with_opengl(game *running, const format_case *format,
                                const random_picture *made, bool bottom_up)
{
    const opengl_host *host = running->source;
    running->width = made->source.width;
    running->height = made->source.height;
    lookback_opengl_frame frame = game_next_opengl_frame(running);
    frame.texture = upload_to_opengl(format, made);
    frame.color = format->color;
    frame.flags = bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0;
    check_ok(lookback_opengl_capture(host->source, &frame));
    glDeleteTextures(1, &frame.texture);
}

static void compare_at_every_size(game *running, const format_case *format,
                                  const kept_surface *kept)
{
    uint32_t seed = 20260101;
    for (size_t i = 0; i < 2 * COUNT_OF(source_sizes); i++) {
        const struct lb_size size = source_sizes[i / 2];
        const bool bottom_up = i % 2;
        describe_case("format %d, colour %d, %ux%u%s", format->format, format->color, size.width,
                      size.height, bottom_up ? ", bottom up" : "");
        random_picture made = make_picture(format, size, &seed);
        if (running->kind == &cpu_source)
            check_ok(game_show(running, (picture){made.texels, (int)size.width, (int)size.height,
                                                  .bottom_up = bottom_up}));
        else if (running->kind == &opengl_texture_source ||
                 running->kind == &opengl_es_framebuffer_source)
            capture_with_opengl(running, format, &made, bottom_up);
        else
            capture_with_vulkan(running, format, &made, bottom_up);
        check_ok(lookback_flush(running->recorder, LOOKBACK_FOREVER));

        struct lb_picture fitted = lb_fit_picture(size, clip_size, bottom_up);
        check_ok(lb_picture_set_color(&fitted, format->storage, format->color, 0, 0));
        check_against_twin(kept, &made.source, &fitted, format->storage);
        free(made.colors);
        free(made.texels);
    }
}

static void compare(const source_kind *kind, const char *encoder, size_t format_count)
{
    static kept_surface kept;
    game *running = start_game(kind, encoder, &kept);
    for (size_t i = 0; i < format_count; i++)
        compare_at_every_size(running, &formats[i], &kept);
    game_end(running);
}

static void the_shader_matches_its_twin_in_every_colour_space(void **state)
{
    (void)state;
    compare(&vulkan_queue_source, "x264", COUNT_OF(formats));
}

static void the_shader_matches_its_twin_in_three_planes(void **state)
{
    (void)state;
    compare(&vulkan_commands_source, "openh264", 1);
}

static void the_opengl_shaders_match_the_twin(void **state)
{
    (void)state;
    compare(&opengl_texture_source, "x264", COUNT_OF(formats));
    compare(&opengl_texture_source, "openh264", 1);
    compare(&opengl_es_framebuffer_source, "x264", 2);
    compare(&opengl_es_framebuffer_source, "openh264", 1);
}

static void the_cpu_converter_matches_the_twin(void **state)
{
    (void)state;
    compare(&cpu_source, "x264", 1);
    compare(&cpu_source, "openh264", 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_shader_matches_its_twin_in_every_colour_space),
        scratch_test(the_shader_matches_its_twin_in_three_planes),
        scratch_test(the_opengl_shaders_match_the_twin),
        scratch_test(the_cpu_converter_matches_the_twin),
    };
    return run_test_program(argc, argv, tests);
}
