/* Reads the file of an image or a font. `what` is "image" or "font", for messages. */
#ifndef LB_ASSET_FILE_H
#define LB_ASSET_FILE_H

#include <lookback/overlay.h>

enum { LB_ASSET_NAME_SIZE = 768 };

/* How a sentence about it starts: `The image "PATH"`, or `The image` if `path` is null. */
void lb_asset_name(char name[LB_ASSET_NAME_SIZE], const char *what, const char *path);

/* Refuses none, and more than LOOKBACK_MAX_ASSET_BYTES. */
lookback_result lb_asset_check_size(const char *name, uint64_t size);

/* The whole of a regular file. The caller frees `*bytes`, which is null after a failure. */
lookback_result lb_asset_read(const char *what, const char *path, uint8_t **bytes, size_t *size);

static inline uint32_t lb_big16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t lb_big32(const uint8_t *bytes)
{
    return lb_big16(bytes) << 16 | lb_big16(bytes + 2);
}

#endif
