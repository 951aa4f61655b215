/* Files as libpng and libjpeg write them, which share no code with Lookback's decoder. */
#ifndef TESTS_OVERLAY_IMAGE_FILES_H
#define TESTS_OVERLAY_IMAGE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FILE_WIDTH = 37, FILE_HEIGHT = 21 }; /* no multiple of a block, a byte or a pass */

typedef struct image_file {
    uint8_t *bytes; /* for free() */
    size_t size;
    uint8_t rgba[FILE_HEIGHT][FILE_WIDTH][4]; /* what it shows */
} image_file;

typedef struct png_kind {
    int type, depth; /* as in its header */
    bool transparency, interlaced;
} png_kind;

typedef enum jpeg_colors { JPEG_YCBCR, JPEG_GREY, JPEG_RGB, JPEG_CMYK, JPEG_YCCK } jpeg_colors;

typedef struct jpeg_kind {
    jpeg_colors colors;
    bool progressive, full_chroma, restarts, arithmetic;
} jpeg_kind;

/* Noise. */
image_file write_png(png_kind kind);
/* Smooth slopes. */
image_file write_jpeg(jpeg_kind kind);

/* Replaces `removed` bytes at `at`. */
void splice_bytes(image_file *file, size_t at, size_t removed, const void *bytes, size_t size);

/* Where the chunk's length is. */
size_t find_chunk(const image_file *png, const char *type);
void insert_chunk(image_file *png, size_t at, const char *type, const void *data, size_t size);
void replace_chunk(image_file *png, const char *type, const void *data, size_t size);
/* Makes the checksums right again, as far as the chunks can be followed. */
void seal_chunks(image_file *png);

/* Where the first such marker's 0xFF is. */
size_t find_marker(const image_file *jpeg, uint8_t marker);

#endif
