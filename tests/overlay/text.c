/* Fonts, and the images made of text. */
#include "overlay/japanese.h"
#include "overlay/made_pixels.h"
#include "support/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The built-in font's measures, as FreeType reads them, in 2048ths of the em. */
enum { ASCENT = 1901, DESCENT = 483, A = 1401, V = 1401, A_TO_V = -131, H = 1540, SPACE = 651 };
enum { BAR_LEFT = 260, BAR_TOP = 1565, BAR_WIDTH = 170, BAR_HEIGHT = 2048 };

static int pixels(int units, double size)
{
    return (int)ceil(units * size / 2048);
}

static made_pixels *set(const char *text, lookback_font *font, float size)
{
    lookback_image *image;
    check_ok(lookback_image_from_text(text, font, size, &image));
    return take_pixels(image);
}

static int alpha_at(const made_pixels *made, int x, int y)
{
    return made->rgba[4 * (y * made->width + x) + 3];
}

/* In whole pixels. It frees the image. */
static double ink_of(made_pixels *made)
{
    double ink = 0;
    for (int i = 0; i < made->width * made->height; i++) {
        assert_memory_equal(made->rgba + 4 * i, "\xFF\xFF\xFF", 3);
        ink += made->rgba[4 * i + 3] / 255.0;
    }
    free(made);
    return ink;
}

static void check_box(const char *text, float size, int width, int height)
{
    made_pixels *made = set(text, NULL, size);
    check(made->width == width && made->height == height, "\"%s\" is %dx%d, not %dx%d", text,
          made->width, made->height, width, height);
    free(made);
}

/* It frees both. */
static bool are_alike(made_pixels *one, made_pixels *other)
{
    const bool alike = one->width == other->width && one->height == other->height &&
                       !memcmp(one->rgba, other->rgba, (size_t)4 * one->width * one->height);
    free(one);
    free(other);
    return alike;
}

static void check_same(const char *text, const char *as)
{
    check(are_alike(set(text, NULL, 0), set(as, NULL, 24)), "\"%s\" is not as \"%s\"", text, as);
}

static void the_size_is_the_em_and_a_glyph_is_where_the_font_says(void **state)
{
    (void)state;
    const double scale = 100.0 / 2048, top = pixels(ASCENT, 100) - BAR_TOP * scale;
    made_pixels *made = set("|", NULL, 100);
    for (int y = 0; y < made->height; y++) {
        for (int x = 0; x < made->width; x++) {
            const double across =
                fmin(x + 1, (BAR_LEFT + BAR_WIDTH) * scale) - fmax(x, BAR_LEFT * scale);
            const double down = fmin(y + 1, top + BAR_HEIGHT * scale) - fmax(y, top);
            check_near(alpha_at(made, x, y), 255 * fmax(across, 0) * fmax(down, 0), 1);
        }
    }
    check_near(ink_of(made), BAR_WIDTH * BAR_HEIGHT * scale * scale, 1);
}

static void the_box_follows_advances_kerning_tabs_and_lines(void **state)
{
    (void)state;
    const int line = pixels(ASCENT, 100) + pixels(DESCENT, 100);
    check_box("HH H", 100, pixels(3 * H + SPACE, 100), line);
    check_box("AV", 100, pixels(A + V + A_TO_V, 100), line);
    check_box("H\tH", 100, pixels(4 * SPACE + H, 100), line);
    check_box("    \tH", 100, pixels(8 * SPACE + H, 100), line);
    check_box("H\n\nHH", 100, pixels(2 * H, 100), 3 * line);
    check_box("H", 12.5F, pixels(H, 12.5), pixels(ASCENT, 12.5) + pixels(DESCENT, 12.5));
    static const char *const others[] = {".", "gjy", "ÅÉ", "", "日"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        made_pixels *made = set(others[i], NULL, 100);
        assert_int_equal(made->height, line);
        free(made);
    }
    /* Its tail reaches left of where it starts. */
    check_near(ink_of(set("j", NULL, 100)), ink_of(set(" j", NULL, 100)), 1);
    check_near(ink_of(set("Ag\nAg", NULL, 40)), 2 * ink_of(set("Ag", NULL, 40)), 0.01);
}

static void text_as_people_save_it_is_like_clean_text(void **state)
{
    (void)state;
    check_same("\xEF\xBB\xBF"
               "one\r\ntwo\r\n",
               "one\ntwo");
    check_same("A\x01\x7F\u200D\uFE0F\u00AD"
               "V",
               "AV");
    check_same("10\u202F"
               "000",
               "10 000");
    check_same("caf\xE9", "caf\uFFFD");
    assert_true(ink_of(set("", NULL, 0)) == 0);
    assert_true(ink_of(set(" \t\n\u3000", NULL, 0)) == 0);

    char *endless = memset(must_allocate(100001), '.', 100000);
    check(
        are_alike(set(endless, NULL, 8), set(endless + 100000 - LOOKBACK_MAX_TEXT_BYTES, NULL, 8)),
        "long text is not cut");
    free(endless);
}

static void a_missing_character_comes_from_the_default_or_is_a_box(void **state)
{
    (void)state;
    check_same("日", "😀");
    assert_true(ink_of(set("日", NULL, 0)) > 20);
    for (int c = 0xA1; c <= 0xFF; c++)
        assert_false(
            are_alike(set((char[]){(char)(0xC0 | c >> 6), (char)(0x80 | (c & 63)), 0}, NULL, 0),
                      set("日", NULL, 0)));

    lookback_font *font = japanese_font();
    assert_true(are_alike(set("é😀", font, 32), set("é😀", NULL, 32)));
    assert_false(are_alike(set("e", font, 32), set("e", NULL, 32)));
    check_near(ink_of(set("日本", font, 8)), 26 + 21, 0.1); /* their dots */
    lookback_font_release(font);
}

static void text_beyond_a_limit_is_refused(void **state)
{
    (void)state;
    const lookback_result invalid = LOOKBACK_ERROR_INVALID;
    lookback_image *image;
    check_box("HHHHHHHHHH", LOOKBACK_MAX_TEXT_SIZE, 10 * H / 4,
              pixels(ASCENT, 512) + pixels(DESCENT, 512));
    check_error(lookback_image_from_text("HHHHHHHHHHH", NULL, 512, &image), invalid, "4235x597");
    check_error(lookback_image_from_text("\n\n\n\n\n\nH", NULL, 512, &image), invalid, "4096");
    static const float sizes[] = {513, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_error(lookback_image_from_text("H", NULL, sizes[i], &image), invalid, "text_size");
    check_error(lookback_image_from_text(NULL, NULL, 0, &image), invalid, "text");
    assert_null(image);
    assert_true(ink_of(set("Hg", NULL, 1e-30F)) == 0);
}

/* ---- Font files ---- */

static uint8_t *read_japanese_font(size_t *size)
{
    char *path = japanese_font_path(), *bytes = file_read(path, size);
    free(path);
    return (uint8_t *)bytes;
}

static void a_collection_gives_its_first_font_from_a_copy(void **state)
{
    (void)state;
    /* The directory moves to the end, and the collection's header takes its place. */
    size_t size;
    uint8_t *bytes = read_japanese_font(&size);
    const size_t directory = 12 + 16 * (size_t)bytes[5];
    bytes = must_reallocate(bytes, size + directory);
    memcpy(bytes + size, bytes, directory);
    memcpy(bytes,
           (uint8_t[]){'t', 't', 'c', 'f', 0, 1, 0, 0, 0, 0, 0, 1, size >> 24, size >> 16,
                       size >> 8, size},
           16);
    lookback_font *collected, *single = japanese_font();
    check_ok(lookback_font_decode(bytes, size + directory, &collected));
    memset(bytes, 0, size);
    free(bytes);
    assert_true(are_alike(set("日本", collected, 16), set("日本", single, 16)));
    lookback_font_release(collected);
    lookback_font_release(single);
}

static void check_font_refused(const void *bytes, size_t size, lookback_result expected,
                               const char *cause)
{
    lookback_font *font = (lookback_font *)&font;
    file_write("bad.ttf", bytes, size);
    check_error(lookback_font_load("bad.ttf", &font), expected, cause);
    check_contains(lookback_error_message(), "\"bad.ttf\"");
    assert_null(font);
}

static void bad_fonts_are_refused(void **state)
{
    (void)state;
    const lookback_result damaged = LOOKBACK_ERROR_DAMAGED;
    check_font_refused("", 0, damaged, "empty");
    check_font_refused("<!DOCTYPE html>", 15, damaged, "not a TrueType");
    check_font_refused("ttcf\0\1\0\0\0\0\0\1\xFF\xFF\xFF\xFF", 16, damaged, "not a TrueType");
    check_font_refused("wOF2\0\1\0\0\0\0\0\0", 12, LOOKBACK_ERROR_UNSUPPORTED, "WOFF");
    size_t size;
    uint8_t *bytes = read_japanese_font(&size);
    for (size_t cut = 12; cut < size - 4; cut = cut * 3 + 1)
        check_font_refused(bytes, cut, damaged, "cut short");

    static const char *const needed[] = {"head", "hhea", "hmtx", "maxp", "loca", "cmap", "glyf"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        describe_case("%s", needed[i]);
        uint8_t *record = memmem(bytes, size, needed[i], 4), kept[4];
        check(record, "there is no such table");
        memcpy(kept, record + 12, 4);
        memcpy(record + 12, (uint8_t[]){0, 0, 0, 4}, 4);
        const bool map = !strcmp(needed[i], "cmap");
        check_font_refused(bytes, size, map ? LOOKBACK_ERROR_UNSUPPORTED : damaged,
                           map ? "Unicode" : "tables");
        memcpy(record + 12, kept, 4);
    }
    free(bytes);

    lookback_font *font;
    assert_int_equal(mkfifo("pipe.ttf", 0600), 0);
    check_error(lookback_font_load("pipe.ttf", &font), LOOKBACK_ERROR_IO, "not a regular file");
    check_error(lookback_font_load(NULL, &font), LOOKBACK_ERROR_INVALID, "path");
    check_error(lookback_font_decode(NULL, 1, &font), LOOKBACK_ERROR_INVALID, "bytes");
    lookback_font_release(NULL);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_size_is_the_em_and_a_glyph_is_where_the_font_says),
        scratch_test(the_box_follows_advances_kerning_tabs_and_lines),
        scratch_test(text_as_people_save_it_is_like_clean_text),
        scratch_test(a_missing_character_comes_from_the_default_or_is_a_box),
        scratch_test(text_beyond_a_limit_is_refused),
        scratch_test(a_collection_gives_its_first_font_from_a_copy),
        scratch_test(bad_fonts_are_refused),
    };
    return run_test_program(argc, argv, tests);
}
