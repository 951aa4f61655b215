/* What only OpenGL has: the game's state, shaders as text, and textures that describe themselves.
 */
#include "effects/on_opengl.h"
#include "effects/trial.h"
#include "opengl/hostile.h"
#include "opengl/snapshot.h"

#include <lookback/opengl_effects.h>
#include <string.h>

/* A chain is created, run and destroyed under the game's state, but the trial works without it. */
static void check_under_hostile_state(backend *on, lookback_effect_chain chain)
{
    opengl_host *host = backend_opengl_host();
    trial *running = trial_start(on, chain);
    on->destroy(running->effects);
    hostile set = hostile_begin(host);
    if (host->profile.api != OPENGL_ES)
        glDisable(GL_MULTISAMPLE);
    if (on->multisamples) {
        glEnablei(GL_BLEND, 2);
        glColorMaski(3, GL_FALSE, GL_FALSE, GL_TRUE, GL_FALSE);
    } else {
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
        glEnable(GL_BLEND);
    }
    snapshot *before = snapshot_take(host);

    check_ok(on->create(&chain, &running->effects));
    check_unchanged(before);
    trial_run(running, NULL);
    check_unchanged(before);
    check_ok(on->get_plan(running->effects, &running->plan));
    void *other;
    check_ok(on->create(&chain, &other));
    on->destroy(other);
    check_unchanged(before);
    for (GLenum unit = 1; unit < LOOKBACK_MAX_EFFECT_INPUTS; unit++) {
        GLint texture = -1, sampler = -1;
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
        glGetIntegerv(GL_SAMPLER_BINDING, &sampler);
        check(!texture && !sampler, "unit %u has changed", unit);
    }
    if (on->multisamples) {
        GLint mask[4] = {0};
        glGetIntegeri_v(GL_COLOR_WRITEMASK, 3, mask);
        check(glIsEnabledi(GL_BLEND, 2) && !mask[0] && mask[2], "other draw buffers have changed");
    }
    snapshot_free(before);
    hostile_end(host, &set);

    host->expects_messages = true;
    static const GLenum packing[] = {
        GL_PACK_INVERT_MESA, GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,
        GL_PACK_SWAP_BYTES,  GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    for (size_t i = 0; i < COUNT_OF(packing); i++)
        glPixelStorei(packing[i], 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    opengl_host_clear_errors();
    host->expects_messages = false;
    trial_check(running, NULL, 1);
    trial_end(running);
}

static void hostile_state_is_unchanged_and_spoils_nothing(void **state)
{
    (void)state;
    lookback_effect_pass passes[REFERENCE_PASSES];
    reference_passes(passes, 1, 2);
    passes[2].output = 5;
    const lookback_effect_pass all[] = {passes[0], passes[1], passes[2],
                                        PASS(MERGE, .inputs = {{0, 5}, {1, 1}}, 2, .fade = 0.5F)};
    static const backend_kind kinds[] = {ON_ES, ON_CORE, ON_ES_3_0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        /* Under this scissor state, llvmpipe 22.3 leaves the colour of a clear after the draws. */
        backend *on = open_opengl(kinds[i], (pretence){.keeps_invalidated = true});
        describe_case("%s", on->name);
        check_under_hostile_state(on, CHAIN(2, all, .samples = on->multisamples ? SAMPLES : 1));
        on->close();
    }
}

static void shaders_are_taken_as_editors_save_them_and_errors_give_the_line(void **state)
{
    (void)state;
    for (backend_kind kind = ON_ES; kind <= ON_CORE; kind++) {
        backend *on = open_backend(kind);
        lookback_effect_pass passes[] = {with_shader(OWN_GRADIENT, PASS(SHADER, .output = 1))};
        passes[0].glsl =
            "\xEF\xBB\xBF// \xE5\x8B\xBE\xE9\x85\x8D\r\nvec4 lookback_effect()\r\n{\r\n"
            "return vec4(lookback_pixel() / lookback_size(), lookback_uv());\r\n} // end";
        trial_end(trial_of(on, CHAIN(1, passes), 1));

        void *effects;
        backend_opengl_host()->expects_messages = true;
        passes[0].glsl = "vec4 lookback_effect()\n{\n    return nonsense;\n}\n";
        check_error(on->create(&CHAIN(1, passes), &effects), LOOKBACK_ERROR_INVALID, "nonsense");
        check_contains(lookback_error_message(), "pass 1 (gradient)");
        check(strstr(lookback_error_message(), "0:3") || strstr(lookback_error_message(), "0(3)"),
              "no line number in: %s", lookback_error_message());
        passes[0].glsl = "";
        check_error(on->create(&CHAIN(1, passes), &effects), LOOKBACK_ERROR_INVALID,
                    "lookback_effect");
        /* Whether or not this context would have fetched it. */
        passes[0] = with_shader(OWN_BLUR, PASS(SHADER, .inputs = {{0, 2}, {1, 2}}, 1));
        check_error(on->create(&CHAIN(2, passes), &effects), LOOKBACK_ERROR_INVALID,
                    "lookback_texture0");
        backend_opengl_host()->expects_messages = false;
        on->close();
    }
}

static void check_texture_refused(trial *running, GLuint texture, lookback_result expected,
                                  const char *cause)
{
    lent_image *const images[] = {running->lent[0], &(lent_image){texture}};
    check_error(running->on->run(running->effects, images, 2, NULL), expected, cause);
    assert_int_equal(running->on->seen.draws, 0);
    glDeleteTextures(1, &texture);
}

static void wrong_textures_and_what_the_context_lacks_are_refused(void **state)
{
    (void)state;
    const lookback_effect_pass passes[] = {
        PASS(TINT, .inputs = {{0, 1}}, 2, .color = {1, 0, 0, 0.5F})};
    backend *on = open_backend(ON_ES);
    trial *running = trial_start(on, CHAIN(2, passes));
    check_texture_refused(running, 999, LOOKBACK_ERROR_INVALID, "no texture 999");
    check_texture_refused(running, opengl_texture(GL_RGBA8, 8, 9, GL_RGBA, GL_UNSIGNED_BYTE, NULL),
                          LOOKBACK_ERROR_INVALID, "is 8x9");
    check_texture_refused(
        running, opengl_texture(GL_RGBA8UI, WIDTH, HEIGHT, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, NULL),
        LOOKBACK_ERROR_UNSUPPORTED, "integer");
    backend_opengl_host()->expects_messages = true;
    check_texture_refused(
        running, opengl_texture(GL_LUMINANCE, WIDTH, HEIGHT, GL_LUMINANCE, GL_UNSIGNED_BYTE, NULL),
        LOOKBACK_ERROR_INVALID, "cannot draw into");
    backend_opengl_host()->expects_messages = false;
    trial_run(running, NULL);
    trial_check(running, NULL, 1);
    trial_end(running);
    on->close();

    on = open_backend(ON_COMPATIBILITY_3_3);
    running = trial_start(on, CHAIN(2, passes));
    glNewList(1, GL_COMPILE);
    check_error(on->run(running->effects, running->lent, 2, NULL), LOOKBACK_ERROR_BUSY,
                "glNewList");
    glEndList();
    trial_end(running);
    on->close();

    on = open_backend(ON_ES_3_0);
    void *effects;
    check_error(on->create(&CHAIN(2, passes, .samples = 4), &effects), LOOKBACK_ERROR_UNSUPPORTED,
                "4 samples");
    check_ok(on->create(&CHAIN(2, passes), &effects));
    opengl_host_destroy_context(backend_opengl_host());
    lookback_opengl_effects_abandon(effects);
    lookback_opengl_effects_abandon(NULL);
    on->close();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hostile_state_is_unchanged_and_spoils_nothing),
        cmocka_unit_test(shaders_are_taken_as_editors_save_them_and_errors_give_the_line),
        cmocka_unit_test(wrong_textures_and_what_the_context_lacks_are_refused),
    };
    return run_test_program(argc, argv, tests);
}
