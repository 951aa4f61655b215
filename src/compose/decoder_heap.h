/* Memory for stb's decoders, which neither check every allocation nor free everything when one
 * fails. Here a failure jumps out of the decoder, and what it still holds is freed together. */
#ifndef LB_DECODER_HEAP_H
#define LB_DECODER_HEAP_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

/* Start it zeroed, and set `failed` before using it. */
struct lb_decoder_heap {
    struct lb_decoder_block *blocks;
    size_t largest; /* a block, if not zero */
    bool overdrawn; /* the failure was a request for more than that */
    jmp_buf failed;
};

/* Like realloc(). A new block is zeroed, because a damaged file can leave parts unwritten. */
void *lb_decoder_heap_resize(struct lb_decoder_heap *heap, void *memory, size_t size);
void lb_decoder_heap_free(struct lb_decoder_heap *heap, void *memory);
void lb_decoder_heap_empty(struct lb_decoder_heap *heap);

#endif
