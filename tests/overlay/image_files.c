#include "overlay/image_files.h"

#include "support/fixture.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

static png_color palette_entry(unsigned index)
{
    return (png_color){(png_byte)(index * 7), (png_byte)(255 - index), (png_byte)(index * 90)};
}

/* With transparency, the first half of a palette fades, or the colour of all zeros is clear. */
static void shown_as(png_kind kind, const unsigned samples[4], uint8_t rgba[4])
{
    const unsigned most = (1U << kind.depth) - 1, colors = kind.type & PNG_COLOR_MASK_COLOR ? 3 : 1;
    if (kind.type == PNG_COLOR_TYPE_PALETTE) {
        const png_color entry = palette_entry(samples[0]);
        const bool fades = kind.transparency && samples[0] <= most / 2;
        memcpy(rgba, (uint8_t[]){entry.red, entry.green, entry.blue, fades ? samples[0] : 255}, 4);
        return;
    }
    for (unsigned c = 0; c < 3; c++)
        rgba[c] = (uint8_t)(samples[c % colors] * 255 / most);
    rgba[3] = kind.type & PNG_COLOR_MASK_ALPHA ? (uint8_t)(samples[colors] * 255 / most) : 255;
    if (kind.transparency && !(samples[0] | samples[1] | samples[2]))
        rgba[3] = 0;
}

image_file write_png(png_kind kind)
{
    image_file file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    FILE *stream = open_memstream((char **)&file.bytes, &file.size);
    png_init_io(png, stream);
    png_set_compression_buffer_size(png, 1000); /* for several chunks of pixels */
    png_set_IHDR(png, info, FILE_WIDTH, FILE_HEIGHT, kind.depth, kind.type, kind.interlaced, 0, 0);
    png_color palette[256];
    png_byte alphas[256];
    for (unsigned i = 0; i < 256; i++)
        palette[i] = palette_entry(i), alphas[i] = (png_byte)i;
    if (kind.type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << kind.depth);
    if (kind.transparency)
        png_set_tRNS(png, info, alphas,
                     kind.type == PNG_COLOR_TYPE_PALETTE ? 1 << (kind.depth - 1) : 1,
                     &(png_color_16){0});
    png_write_info(png, info);
    png_set_packing(png);

    png_byte stored[FILE_HEIGHT][FILE_WIDTH * 8];
    png_bytep rows[FILE_HEIGHT];
    uint32_t seed = 1;
    for (int y = 0; y < FILE_HEIGHT; y++) {
        png_bytep next = rows[y] = stored[y];
        for (int x = 0; x < FILE_WIDTH; x++) {
            unsigned samples[4] = {0};
            for (int c = 0; c < png_get_channels(png, info); c++) {
                samples[c] = x == y ? 0 : next_random(&seed) % (1U << kind.depth);
                if (kind.depth == 16)
                    *next++ = (png_byte)(samples[c] >> 8);
                *next++ = (png_byte)samples[c];
            }
            shown_as(kind, samples, file.rgba[y][x]);
        }
    }
    png_write_image(png, rows);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return file;
}

image_file write_jpeg(jpeg_kind kind)
{
    static const J_COLOR_SPACE spaces[] = {JCS_YCbCr, JCS_GRAYSCALE, JCS_RGB, JCS_CMYK, JCS_YCCK};
    const bool inks = kind.colors >= JPEG_CMYK, grey = kind.colors == JPEG_GREY;
    image_file file = {0};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    FILE *stream = open_memstream((char **)&file.bytes, &file.size);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = FILE_WIDTH, jpeg.image_height = FILE_HEIGHT;
    jpeg.input_components = inks ? 4 : grey ? 1 : 3;
    jpeg.in_color_space = inks ? JCS_CMYK : grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, spaces[kind.colors]);
    jpeg_set_quality(&jpeg, 98, TRUE);
    if (kind.full_chroma)
        jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    if (kind.progressive)
        jpeg_simple_progression(&jpeg);
    jpeg.restart_interval = kind.restarts;
    jpeg.arith_code = kind.arithmetic;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < FILE_HEIGHT; y++) {
        JSAMPLE row[FILE_WIDTH * 4], *next = row;
        for (int x = 0; x < FILE_WIDTH; x++) {
            /* Adobe's programs store how much ink is missing. */
            const int samples[] = {40 + 4 * x, 220 - 5 * y, 90 + x + 2 * y, inks ? 200 : 255};
            for (int c = 0; c < jpeg.input_components; c++)
                *next++ = (JSAMPLE)samples[c];
            for (int c = 0; c < 3; c++)
                file.rgba[y][x][c] = (uint8_t)(samples[grey ? 0 : c] * samples[3] / 255);
            file.rgba[y][x][3] = 255;
        }
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(stream);
    return file;
}

void splice_bytes(image_file *file, size_t at, size_t removed, const void *bytes, size_t size)
{
    uint8_t *joined = must_allocate(file->size - removed + size);
    memcpy(joined, file->bytes, at);
    memcpy(joined + at, bytes, size);
    memcpy(joined + at + size, file->bytes + at + removed, file->size - at - removed);
    free(file->bytes);
    file->bytes = joined;
    file->size += size - removed;
}

size_t find_chunk(const image_file *png, const char *type)
{
    const uint8_t *found = memmem(png->bytes, png->size, type, 4);
    check(found, "there is no %s", type);
    return (size_t)(found - png->bytes) - 4;
}

void seal_chunks(image_file *png)
{
    for (size_t at = 8, size; at + 12 <= png->size; at += 12 + size) {
        size = png_get_uint_32(png->bytes + at);
        if (at + 12 + size <= png->size)
            png_save_uint_32(png->bytes + at + 8 + size,
                             (png_uint_32)crc32(0, png->bytes + at + 4, (uInt)size + 4));
    }
}

void insert_chunk(image_file *png, size_t at, const char *type, const void *data, size_t size)
{
    uint8_t framing[12] = {0};
    png_save_uint_32(framing, (png_uint_32)size);
    memcpy(framing + 4, type, 4);
    splice_bytes(png, at, 0, framing, sizeof framing);
    splice_bytes(png, at + 8, 0, data, size);
    seal_chunks(png);
}

void replace_chunk(image_file *png, const char *type, const void *data, size_t size)
{
    const size_t at = find_chunk(png, type);
    splice_bytes(png, at, 12 + png_get_uint_32(png->bytes + at), "", 0);
    insert_chunk(png, at, type, data, size);
}

size_t find_marker(const image_file *jpeg, uint8_t marker)
{
    const uint8_t *found = memmem(jpeg->bytes, jpeg->size, (uint8_t[]){0xFF, marker}, 2);
    check(found, "there is no marker %02X", marker);
    return (size_t)(found - jpeg->bytes);
}
