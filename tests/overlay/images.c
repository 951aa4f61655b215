/* Image files as people save them, and as they get damaged. */
#include "overlay/image_files.h"
#include "overlay/made_pixels.h"
#include "support/fixture.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { GREY = 0, TRUE_COLOR = 2, INDEXED = 3, GREY_ALPHA = 4, TRUE_COLOR_ALPHA = 6 };
enum { AFTER_HEADER = 33, JPEG_TOLERANCE = 5 };

static const char path[] = "a \"logo\" %s 日本.png";

static made_pixels *load(image_file *file)
{
    file_write(path, file->bytes, file->size);
    free(file->bytes);
    lookback_image *image;
    check_ok(lookback_image_load(path, &image));
    return take_pixels(image);
}

static void check_pixel(const made_pixels *made, int x, int y, const uint8_t *rgba, int tolerance)
{
    const uint8_t *is = made->rgba + 4 * (y * made->width + x);
    for (int c = 0; c < 4; c++)
        check(abs(is[c] - rgba[c]) <= tolerance, "%c at (%d, %d) is %d, not %d", "RGBA"[c], x, y,
              is[c], rgba[c]);
}

/* Each of these frees the file. */
static void check_loads(image_file file, int tolerance)
{
    made_pixels *made = load(&file);
    assert_int_equal(made->width, FILE_WIDTH);
    assert_int_equal(made->height, FILE_HEIGHT);
    for (int y = 0; y < FILE_HEIGHT; y++)
        for (int x = 0; x < FILE_WIDTH; x++)
            check_pixel(made, x, y, file.rgba[y][x], tolerance);
    free(made);
}

static void check_path_refused(const char *name, lookback_result expected, const char *cause)
{
    lookback_image *image = (lookback_image *)&image;
    check_error(lookback_image_load(name, &image), expected, cause);
    check_contains(lookback_error_message(), name);
    assert_null(image);
}

static void check_refused(image_file file, lookback_result expected, const char *cause)
{
    lookback_image *image;
    check_error(lookback_image_decode(file.bytes, file.size, &image), expected, cause);
    file_write(path, file.bytes, file.size);
    free(file.bytes);
    check_path_refused(path, expected, cause);
}

static void every_kind_of_png_loads(void **state)
{
    (void)state;
    static const int depths[] = {
        [GREY] = 31, [TRUE_COLOR] = 24, [INDEXED] = 15, [GREY_ALPHA] = 24, [TRUE_COLOR_ALPHA] = 24};
    for (int type = 0; type < (int)COUNT_OF(depths); type++) {
        for (int i = 0; i < 20; i++) {
            const png_kind kind = {type, 1 << i / 4, i & 1, i & 2};
            describe_case("type %d, depth %d, variant %d", type, kind.depth, i % 4);
            if (kind.depth & depths[type] && !(kind.transparency && type >= GREY_ALPHA))
                check_loads(write_png(kind), kind.depth == 16);
        }
    }
}

static void every_kind_of_jpeg_loads(void **state)
{
    (void)state;
    for (int i = 0; i < 8 * (JPEG_YCCK + 1); i++) {
        describe_case("colours %d, variant %d", i / 8, i % 8);
        check_loads(write_jpeg((jpeg_kind){(jpeg_colors)(i / 8), i & 1, i & 2, i & 4}),
                    JPEG_TOLERANCE);
    }
}

static void what_viewers_ignore_is_ignored(void **state)
{
    (void)state;
    image_file png = write_png((png_kind){TRUE_COLOR_ALPHA, 8});
    insert_chunk(&png, AFTER_HEADER, "IDAT", "", 0);
    insert_chunk(&png, AFTER_HEADER, "tRNS", "\0\0\0\0\0", 6);
    insert_chunk(&png, AFTER_HEADER, "eXIf", "MM\0*\xFF\xFF\xFF\xFF", 8);
    insert_chunk(&png, AFTER_HEADER, "tEXt", "Title\0Logo", 10);
    png.bytes[AFTER_HEADER + 8] ^= 1;
    splice_bytes(&png, png.size, 0, "trailing", 8);
    check_loads(png, 0);

    /* A phone's photograph: a thumbnail inside it, and a video after it. */
    image_file jpeg = write_jpeg((jpeg_kind){0}), small = write_jpeg((jpeg_kind){JPEG_GREY});
    splice_bytes(&jpeg, 2, 0, small.bytes, small.size);
    splice_bytes(&jpeg, 2, 0, (uint8_t[]){0xFF, 0xFF, 0xE2, (small.size + 2) >> 8, small.size + 2},
                 5);
    splice_bytes(&jpeg, jpeg.size, 0, "\xFF\xC4\xFF\xFF ftyp", 9);
    free(small.bytes);
    check_loads(jpeg, JPEG_TOLERANCE);
}

static void a_colour_beyond_the_palette_is_black(void **state)
{
    (void)state;
    image_file png = write_png((png_kind){INDEXED, 8});
    replace_chunk(&png, "PLTE", "\0\xFF", 3);
    for (int y = 0; y < FILE_HEIGHT; y++)
        for (int x = 0; x < FILE_WIDTH; x++)
            if (png.rgba[y][x][1] != 255)
                memset(png.rgba[y][x], 0, 3);
    check_loads(png, 0);
}

static void exif_turns_a_picture_upright(void **state)
{
    (void)state;
    /* Exif 2.3: the sides on which the first stored row, and the first column, are seen. */
    static const char *const sides[] = {"TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};
    for (uint8_t way = 1; way <= 8; way++) {
        const uint8_t big[] = {'M', 'M', 0, 42, 0, 0, 0, 8, 0,   1, 1,
                               18,  0,   3, 0,  0, 0, 1, 0, way, 0, 0};
        const uint8_t little[] = {'I', 'I', 42, 0, 8, 0,  0, 0, 2, 0, 0, 1, 3, 0,   1, 0, 0,
                                  0,   7,   0,  0, 0, 18, 1, 3, 0, 1, 0, 0, 0, way, 0, 0, 0};
        image_file files[] = {write_png((png_kind){TRUE_COLOR, 8}), write_jpeg((jpeg_kind){0})};
        insert_chunk(&files[0], AFTER_HEADER, "eXIf", big, sizeof big);
        splice_bytes(&files[1], 2, 0, little, sizeof little);
        splice_bytes(&files[1], 2, 0,
                     (uint8_t[]){0xFF, 0xE1, 0, 8 + sizeof little, 'E', 'x', 'i', 'f', 0, 0}, 10);
        const char row_side = sides[way - 1][0], column_side = sides[way - 1][1];
        for (int jpeg = 0; jpeg < 2; jpeg++) {
            describe_case("orientation %d, %s", way, jpeg ? "JPEG" : "PNG");
            made_pixels *made = load(&files[jpeg]);
            const bool rows_stand = row_side == 'L' || row_side == 'R';
            assert_int_equal(made->width, rows_stand ? FILE_HEIGHT : FILE_WIDTH);
            for (int i = 0; i < FILE_WIDTH * FILE_HEIGHT; i++) {
                const int row = i / FILE_WIDTH, column = i % FILE_WIDTH;
                const int a = strchr("TL", row_side) ? row : FILE_HEIGHT - 1 - row;
                const int b = strchr("TL", column_side) ? column : FILE_WIDTH - 1 - column;
                check_pixel(made, rows_stand ? a : b, rows_stand ? b : a,
                            files[jpeg].rgba[row][column], jpeg * JPEG_TOLERANCE);
            }
            free(made);
        }
    }
}

static image_file file_of(const char *bytes, size_t size)
{
    return (image_file){memcpy(must_allocate(size + 1), bytes, size), size};
}
#define FILE_OF(literal) file_of(literal, sizeof(literal) - 1)

static void other_formats_are_named(void **state)
{
    (void)state;
    const lookback_result unsupported = LOOKBACK_ERROR_UNSUPPORTED;
    check_refused(FILE_OF("GIF89a\1\0\1\0"), unsupported, "GIF");
    check_refused(FILE_OF("RIFF\x24\0\0\0WEBPVP8 "), unsupported, "WebP");
    check_refused(FILE_OF("BM\x3A\0\0\0"), unsupported, "BMP");
    check_refused(FILE_OF("\0\0\0\x18"
                          "ftypheic"),
                  unsupported, "HEIC");
    check_refused(FILE_OF("<svg xmlns="), unsupported, "SVG");
    check_refused(write_jpeg((jpeg_kind){.arithmetic = true}), unsupported, "arithmetic");
    check_refused(FILE_OF("version https://git-lfs"), LOOKBACK_ERROR_DAMAGED, "Git LFS");
    check_refused(FILE_OF("<html>"), LOOKBACK_ERROR_DAMAGED, "not a PNG or JPEG");
    check_refused(FILE_OF(""), LOOKBACK_ERROR_DAMAGED, "empty");
}

static void what_is_not_a_file_is_refused_without_waiting(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    assert_int_equal(mkdir("folder.png", 0700), 0);
    check_path_refused("pipe.png", LOOKBACK_ERROR_IO, "not a regular file");
    check_path_refused("folder.png", LOOKBACK_ERROR_IO, "a folder");
    check_path_refused("missing.png", LOOKBACK_ERROR_IO, "No such file");

    lookback_image *image;
    check_error(lookback_image_load(NULL, &image), LOOKBACK_ERROR_INVALID, "path");
    check_error(lookback_image_load(path, NULL), LOOKBACK_ERROR_INVALID, "image");
    check_error(lookback_image_decode(NULL, 9, &image), LOOKBACK_ERROR_INVALID, "bytes");
}

/* Grey, and unpacking to that many zeros. */
static image_file png_of_zeros(uint32_t width, uint32_t height, size_t unpacked)
{
    image_file png = write_png((png_kind){GREY, 1});
    replace_chunk(
        &png, "IHDR",
        (uint8_t[13]){width >> 24, width >> 16, width >> 8, width, 0, 0, height >> 8, height, 1},
        13);
    uLongf size = compressBound(unpacked);
    uint8_t *zeros = must_allocate(unpacked + size);
    assert_int_equal(compress2(zeros + unpacked, &size, zeros, unpacked, 1), Z_OK);
    replace_chunk(&png, "IDAT", zeros + unpacked, size);
    free(zeros);
    return png;
}

static void enormous_files_are_refused_before_they_are_decoded(void **state)
{
    (void)state;
    image_file widest = png_of_zeros(LOOKBACK_MAX_IMAGE_SIDE, 1, 513);
    made_pixels *made = load(&widest);
    assert_int_equal(made->width, LOOKBACK_MAX_IMAGE_SIDE);
    free(made);
    check_refused(png_of_zeros(4097, 1, 514), LOOKBACK_ERROR_INVALID, "4097x1");
    check_refused(png_of_zeros(UINT32_MAX, 65535, 9), LOOKBACK_ERROR_INVALID, "4294967295x65535");
    check_refused(png_of_zeros(4096, 4096, 9), LOOKBACK_ERROR_DAMAGED, "do not decode");
    check_refused(png_of_zeros(8, 8, 8 << 20), LOOKBACK_ERROR_DAMAGED, "far more than its header");

    image_file jpeg = write_jpeg((jpeg_kind){0});
    splice_bytes(&jpeg, find_marker(&jpeg, 0xC0) + 5, 4, "\xFF\xFF\xFF\xFF", 4);
    check_refused(jpeg, LOOKBACK_ERROR_INVALID, "65535x65535");
    jpeg = write_jpeg((jpeg_kind){0});
    splice_bytes(&jpeg, find_marker(&jpeg, 0xC0) + 5, 4, "\x10\0\x10\0", 4);
    check_refused(jpeg, LOOKBACK_ERROR_DAMAGED, "fewer pixels");
    jpeg = write_jpeg((jpeg_kind){JPEG_GREY, .progressive = true});
    for (int i = 0; i < 64; i++)
        splice_bytes(&jpeg, jpeg.size - 2, 0, "\xFF\xDA\0\x08\1\1\0\0\0\x10", 10);
    check_refused(jpeg, LOOKBACK_ERROR_INVALID, "scans");

    assert_int_equal(truncate(path, (off_t)1 << 36), 0);
    check_path_refused(path, LOOKBACK_ERROR_INVALID, "64 MiB");
}

static void damage_is_named(void **state)
{
    (void)state;
    image_file png = write_png((png_kind){TRUE_COLOR, 8});
    png.bytes[png.size / 2] ^= 4;
    check_refused(png, LOOKBACK_ERROR_DAMAGED, "checksum");
    png = write_png((png_kind){TRUE_COLOR, 8});
    splice_bytes(&png, 4, 1, "", 0);
    check_refused(png, LOOKBACK_ERROR_DAMAGED, "line endings");

    /* Both of these overrun the decoder's tables. */
    image_file jpeg = write_jpeg((jpeg_kind){0});
    uint8_t table[4 + 17 + 16 * 255] = {0xFF, 0xC4, (sizeof table - 2) >> 8,
                                        (sizeof table - 2) & 255};
    memset(table + 5, 255, 16);
    splice_bytes(&jpeg, 2, 0, table, sizeof table);
    check_refused(jpeg, LOOKBACK_ERROR_DAMAGED, "Huffman");
    jpeg = write_jpeg((jpeg_kind){0});
    jpeg.bytes[find_marker(&jpeg, 0xDA) + 6] = 0x33;
    check_refused(jpeg, LOOKBACK_ERROR_DAMAGED, "Huffman");
}

/* Each copy is exactly as long as it says, for the sanitizers to guard. */
static lookback_result decode_copy(const image_file *file, size_t size, uint32_t *seed)
{
    image_file copy = {memcpy(must_allocate(size), file->bytes, size), size};
    for (uint32_t changes = seed ? 1 + next_random(seed) % 4 : 0; changes > 0; changes--) {
        const size_t range = changes % 2 && size > 700 ? 700 : size; /* mostly headers */
        const size_t at = next_random(seed) % range;
        copy.bytes[at] = (uint8_t)(next_random(seed) >> next_random(seed) % 32);
    }
    if (seed && file->bytes[1] == 'P')
        seal_chunks(&copy);
    lookback_image *image;
    const lookback_result result = lookback_image_decode(copy.bytes, size, &image);
    if (result == LOOKBACK_OK)
        free(take_pixels(image));
    else
        check_contains(lookback_error_message(), "The image ");
    free(copy.bytes);
    return result;
}

static void cut_files_are_refused_and_mutated_ones_do_no_harm(void **state)
{
    (void)state;
    const char *asked = getenv("LOOKBACK_TEST_MUTATIONS");
    const long mutations = asked ? strtol(asked, NULL, 10) : 500;
    image_file files[] = {write_png((png_kind){INDEXED, 4, true, true}),
                          write_png((png_kind){GREY, 2, true}),
                          write_png((png_kind){GREY_ALPHA, 16, .interlaced = true}),
                          write_jpeg((jpeg_kind){.restarts = true}),
                          write_jpeg((jpeg_kind){.progressive = true}),
                          write_jpeg((jpeg_kind){JPEG_YCCK, .progressive = true})};
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        describe_case("file %zu", i);
        for (size_t size = 1; size < files[i].size; size++)
            check_result(decode_copy(&files[i], size, NULL), LOOKBACK_ERROR_DAMAGED);
        long refused = 0;
        for (long k = 0; k < mutations; k++)
            refused += decode_copy(&files[i], files[i].size, &seed) < 0;
        assert_in_range(refused, 1, mutations - 1);
        free(files[i].bytes);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_kind_of_png_loads),
        scratch_test(every_kind_of_jpeg_loads),
        scratch_test(what_viewers_ignore_is_ignored),
        scratch_test(a_colour_beyond_the_palette_is_black),
        scratch_test(exif_turns_a_picture_upright),
        scratch_test(other_formats_are_named),
        scratch_test(what_is_not_a_file_is_refused_without_waiting),
        scratch_test(enormous_files_are_refused_before_they_are_decoded),
        scratch_test(damage_is_named),
        scratch_test(cut_files_are_refused_and_mutated_ones_do_no_harm),
    };
    return run_test_program(argc, argv, tests);
}
