#include "compose/image_decoder.h"

#include "base/error.h"

#include <stdbool.h>
#include <stdlib.h>

/* The decoder's allocator takes no argument, so its state belongs to the thread. */
static _Thread_local struct {
    size_t largest; /* more than this, and the data is not what its header says */
    bool exhausted;
} heap;

/* Zeroed, because a damaged file can leave tables and pixels unwritten. */
static inline void *allocate(size_t size)
{
    if (size > heap.largest)
        return NULL;
    void *memory = calloc(1, size);
    heap.exhausted |= !memory;
    return memory;
}

static inline void *reallocate(void *old, size_t size)
{
    if (size > heap.largest)
        return NULL;
    void *memory = realloc(old, size);
    heap.exhausted |= !memory;
    return memory;
}

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_MAX_DIMENSIONS LOOKBACK_MAX_IMAGE_SIDE
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) allocate(size)
#define STBI_REALLOC(old, size) reallocate(old, size)
#define STBI_FREE(memory) free(memory)
#pragma GCC diagnostic ignored "-Wunused-function" /* it declares some that it never defines */
#include <stb_image.h>

lookback_result lb_image_decoder_run(const char *name, const uint8_t *bytes, size_t size,
                                     const struct lb_image_survey *survey, uint8_t **rgba)
{
    /* A pixel has at most 8 bytes, JPEG pads to blocks, and buffers grow by doubling. */
    const size_t pixels = (size_t)(survey->width + 32) * (survey->height + 32);
    heap.largest = 2 * (8 * pixels + size) + 65536;
    heap.exhausted = false;

    int width = 0, height = 0, channels = 0;
    *rgba = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (*rgba && (uint32_t)width == survey->width && (uint32_t)height == survey->height)
        return LOOKBACK_OK;
    free(*rgba);
    *rgba = NULL;
    if (heap.exhausted)
        return LB_OUT_OF_MEMORY();
    return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is damaged: its pixels do not decode.", name);
}
