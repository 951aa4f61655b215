#include "compose/image_decoder.h"

/* The decoder passes nothing to its allocator. */
static _Thread_local struct lb_decoder_heap *current_heap;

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
#define STBI_MALLOC(size) lb_decoder_heap_resize(current_heap, NULL, size)
#define STBI_REALLOC(old, size) lb_decoder_heap_resize(current_heap, old, size)
#define STBI_FREE(memory) lb_decoder_heap_free(current_heap, memory)
#pragma GCC diagnostic ignored "-Wunused-function" /* it declares some that it never defines */
#include <stb_image.h>

static bool decode(const struct lb_image_survey *survey, const uint8_t **rgba)
{
    int width = 0, height = 0, channels = 0;
    *rgba = stbi_load_from_memory(survey->bytes, (int)survey->size, &width, &height, &channels, 4);
    return *rgba && (uint32_t)width == survey->width && (uint32_t)height == survey->height;
}

lookback_result lb_image_decoder_run(const struct lb_image_survey *survey,
                                     struct lb_decoder_heap *heap, const uint8_t **rgba)
{
    /* A pixel has at most 8 bytes, JPEG pads to blocks, and buffers grow by doubling. */
    const size_t pixels = (size_t)(survey->width + 32) * (survey->height + 32);
    heap->largest = 2 * (8 * pixels + survey->size) + 65536;
    current_heap = heap;
    if (setjmp(heap->failed))
        return heap->overdrawn
                   ? LB_IMAGE_DAMAGED(survey, "it unpacks to far more than its header says")
                   : LB_OUT_OF_MEMORY();
    return decode(survey, rgba) ? LOOKBACK_OK
                                : LB_IMAGE_DAMAGED(survey, "its pixels do not decode");
}
