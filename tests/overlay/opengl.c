/* What only OpenGL has: the game's state, windows, and contexts that end. */
#include "opengl/hostile.h"
#include "opengl/scene.h"
#include "opengl/snapshot.h"
#include "overlay/model.h"
#include "overlay/screen_opengl.h"

#include <stdlib.h>

static const area quarter = {0, SCENE_HEIGHT / 2, SCENE_WIDTH / 2, SCENE_HEIGHT / 2};

static scene *build_busy_scene(void)
{
    scene *built = scene_create();
    build_translucent_layers(built);
    build_host_textures(built);
    return built;
}

static void check_copied(screen *on, const surface *target, canvas *expected, const canvas *source,
                         area where)
{
    canvas *actual = on->read(on, target);
    model_copy(expected, source, where, false);
    check_canvas(actual, expected, 2.5);
    free(actual);
    free(expected);
}

/* The hostile state outlives its objects, and would spoil reading the pixels. */
static void allow_reading(opengl_host *host)
{
    static const GLenum packing[] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
                                     GL_PACK_SWAP_BYTES, GL_PACK_INVERT_MESA};
    static const GLenum scales[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    static const GLenum zeros[] = {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS,
                                   GL_MAP_COLOR};
    host->expects_messages = true;
    for (size_t i = 0; i < COUNT_OF(packing); i++) {
        glPixelStorei(packing[i], 0);
        glPixelTransferf(zeros[i], 0);
        glPixelTransferf(scales[i % COUNT_OF(scales)], 1);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_RASTERIZER_DISCARD);
    glDisable(GL_SCISSOR_TEST);
    opengl_host_clear_errors();
    host->expects_messages = false;
}

static void hostile_state_is_unchanged_and_spoils_nothing(void **state)
{
    (void)state;
    scene *built = build_busy_scene();
    lookback_overlay *overlay = scene_overlay(built);
    for (const opengl_profile *profile = NULL; next_profile(&profile);) {
        opengl_screen *self = opengl_screen_create(opengl_host_create(profile, NULL));
        screen *on = &self->base;
        lookback_opengl_compositor_destroy(self->compositor);
        surface drawn = surface_create(on, (surface){.bottom_up = true}, false);
        surface source = surface_create(on, (surface){STORAGE_SRGB, .multisampled = true}, true);
        surface copied = surface_create(on, (surface){STORAGE_SRGB}, false);
        const opengl_loan loan = opengl_lend(built);

        hostile set = hostile_begin(self->host);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, opengl_image_of(&drawn).framebuffer);
        snapshot *before = snapshot_take(self->host);
        self->host->expects_messages = true;
        glLineWidth(-1);
        self->host->expects_messages = false;

        const lookback_opengl_options options = opengl_host_options(self->host);
        check_ok(lookback_opengl_compositor_create(&options, &self->compositor));
        check_unchanged(before);
        const lookback_opengl_target target = opengl_target_of(&drawn, &loan);
        check_ok(lookback_opengl_compositor_draw(self->compositor, overlay, &target));
        check_unchanged(before);
        check_ok(on->copy(on, &source, &copied, quarter, 0));
        check_unchanged(before);
        lookback_opengl_compositor_destroy(self->compositor);
        self->compositor = NULL;
        check_unchanged(before);
        assert_int_equal(glGetError(), GL_INVALID_VALUE);
        snapshot_free(before);
        hostile_end(self->host, &set);

        allow_reading(self->host);
        check_surface_shows(on, &drawn, built);
        canvas *original = surface_backdrop(&source, true);
        check_copied(on, &copied, surface_backdrop(&copied, false), original, quarter);
        free(original);
        opengl_take_back(&loan);
        on->destroy(on, &drawn);
        on->destroy(on, &source);
        on->destroy(on, &copied);
        on->close(on);
    }
    lookback_overlay_release(overlay);
    scene_free(built);
}

static void hostile_state_is_unchanged_by_a_capture_with_an_overlay(void **state)
{
    (void)state;
    scene *built = build_busy_scene();
    lookback_overlay *overlay = scene_overlay(built);
    canvas *expected = backdrop_canvas(SCENE_WIDTH, SCENE_HEIGHT, false, false);
    model_draw(expected, built, (view){.clip = true});
    for (const opengl_profile *profile = NULL; next_profile(&profile);) {
        opengl_screen *self = opengl_screen_create(opengl_host_create(profile, NULL));
        surface shown = surface_create(&self->base, (surface){.bottom_up = true}, false);
        const opengl_loan loan = opengl_lend(built);
        game *running = game_start(NULL, OPTIONS(.overlay = overlay, .video_bitrate = 50000000));
        running->width = SCENE_WIDTH, running->height = SCENE_HEIGHT;
        hostile set = hostile_begin(self->host);
        snapshot *before = snapshot_take(self->host);

        game_open_opengl(running, self->host);
        lookback_opengl_frame frame = game_next_opengl_frame(running);
        frame.framebuffer = opengl_image_of(&shown).framebuffer;
        frame.textures = loan.textures;
        frame.texture_count = loan.count;
        check_ok(offer(running, frame));
        check_unchanged(before);
        lookback_opengl_destroy(self->host->source);
        self->host->source = running->source = NULL;
        check_unchanged(before);

        snapshot_free(before);
        hostile_end(self->host, &set);
        opengl_take_back(&loan);
        self->base.destroy(&self->base, &shown);
        self->base.close(&self->base);
        clip *saved = game_finish(running);
        check_frame(&saved->frames[0], expected, 10);
        clip_free(saved);
    }
    free(expected);
    lookback_overlay_release(overlay);
    scene_free(built);
}

static void it_draws_and_copies_in_each_kind_of_window(void **state)
{
    (void)state;
    static const opengl_window windows[] = {{0}, {.samples = 4}, {.srgb = true}};
    static const int profiles[] = {PROFILE_CORE, PROFILE_ES_3_0};
    scene *built = build_busy_scene();
    lookback_overlay *overlay = scene_overlay(built);
    for (size_t i = 0; i < COUNT_OF(windows) * COUNT_OF(profiles); i++) {
        const opengl_window *window = &windows[i / COUNT_OF(profiles)];
        const opengl_profile *profile = &opengl_profiles[profiles[i % COUNT_OF(profiles)]];
        describe_case("%s, window %td", profile->name, window - windows);
        opengl_host *host = opengl_host_create(profile, window);
        check(host || window > windows, "EGL has no pbuffer");
        if (!host)
            continue;
        opengl_screen *self = opengl_screen_create(host);
        screen *on = &self->base;
        /* Mesa gives OpenGL an sRGB window even unasked. */
        GLint encoding = 0;
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER,
                                              profile->api == OPENGL_ES ? GL_BACK : GL_BACK_LEFT,
                                              GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
        const surface target = {encoding == GL_SRGB ? STORAGE_SRGB : STORAGE_UNORM,
                                window->samples,
                                true,
                                .width = GAME_WIDTH,
                                .height = GAME_HEIGHT,
                                .native = &(opengl_surface){0}};
        opengl_paint_backdrop(self, &target, false);
        check_ok(on->draw(on, &target, overlay, built));
        check_surface_shows(on, &target, built);

        const area corner = {0, GAME_HEIGHT / 2, GAME_WIDTH / 2, GAME_HEIGHT / 2};
        canvas *original = on->read(on, &target), *expected = on->read(on, &target);
        check_ok(on->copy(on, &target, &target, corner, 0));
        check_copied(on, &target, expected, original, corner);
        free(original);
        on->close(on);
    }
    lookback_overlay_release(overlay);
    scene_free(built);
}

static void bad_targets_and_copies_are_refused_with_no_opengl_error(void **state)
{
    (void)state;
    const lookback_result invalid = LOOKBACK_ERROR_INVALID;
    scene *built = build_busy_scene();
    lookback_overlay *overlay = scene_overlay(built);
    forget_case();
    screen *on = opengl_screen_open(PROFILE_CORE);
    lookback_opengl_compositor *compositor = ((opengl_screen *)on)->compositor;
    surface good = surface_create(on, (surface){0}, false), bad = good;

    bad.width = 0;
    check_error(on->draw(on, &bad, overlay, NULL), invalid, "0x132");
    check_error(on->copy(on, &bad, &good, quarter, 0), invalid, "0x132");
    check_error(on->copy(on, &good, &good, quarter, LOOKBACK_LAYER_LIT), invalid, "flag");
    check_error(on->draw(on, &good, NULL, NULL), invalid, "overlay");
    check_error(lookback_opengl_compositor_draw(compositor, overlay, NULL), invalid, "target");
    check_error(lookback_opengl_compositor_copy(compositor, NULL), invalid, "copy");

    /* This context has no window, and the other name is of nothing. */
    for (GLuint framebuffer = 0; framebuffer <= 999; framebuffer += 999) {
        bad = good;
        bad.native = &(opengl_surface){framebuffer};
        check_error(on->copy(on, &bad, &good, quarter, 0), invalid, "ramebuffer");
        check_error(on->copy(on, &good, &bad, quarter, 0), invalid, "ramebuffer");
    }
    lookback_opengl_target target = opengl_target_of(&good, NULL);
    check_error(lookback_opengl_compositor_draw(compositor, overlay, &target), invalid,
                "ramebuffer");
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, opengl_image_of(&good).framebuffer);
    target.textures = (const lookback_texture[LOOKBACK_MAX_TEXTURES + 1]){{999, 4, 4}};
    target.texture_count = LOOKBACK_MAX_TEXTURES + 1;
    check_error(lookback_opengl_compositor_draw(compositor, overlay, &target), invalid, "textures");
    target.texture_count = 1;
    check_error(lookback_opengl_compositor_draw(compositor, overlay, &target), invalid, "texture");

    built->layer_count = 0;
    check_surface_shows(on, &good, built);
    on->destroy(on, &good);
    on->close(on);
    lookback_overlay_release(overlay);
    scene_free(built);
}

static void a_compositor_can_be_abandoned_with_its_context(void **state)
{
    (void)state;
    scene *built = build_busy_scene();
    lookback_overlay *overlay = scene_overlay(built);
    screen *on = opengl_screen_open(PROFILE_CORE);
    opengl_screen *self = (opengl_screen *)on;
    surface target = surface_create(on, (surface){0}, false);
    check_ok(on->draw(on, &target, overlay, built));
    check_surface_shows(on, &target, built);
    on->destroy(on, &target);
    lookback_overlay_release(overlay);
    scene_free(built);

    opengl_host_destroy_context(self->host);
    lookback_opengl_compositor_abandon(self->compositor);
    self->compositor = NULL;
    on->close(on);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hostile_state_is_unchanged_and_spoils_nothing),
        scratch_test(hostile_state_is_unchanged_by_a_capture_with_an_overlay),
        cmocka_unit_test(it_draws_and_copies_in_each_kind_of_window),
        cmocka_unit_test(bad_targets_and_copies_are_refused_with_no_opengl_error),
        cmocka_unit_test(a_compositor_can_be_abandoned_with_its_context),
    };
    return run_test_program(argc, argv, tests);
}
