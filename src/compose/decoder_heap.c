#include "compose/decoder_heap.h"

#include <stdlib.h>

/* There are only a few at a time. */
struct lb_decoder_block {
    struct lb_decoder_block *next;
    max_align_t memory[];
};

/* The link that points to its block, or for null the one at the end. */
static struct lb_decoder_block **link_to(struct lb_decoder_heap *heap, const void *memory)
{
    struct lb_decoder_block **link = &heap->blocks;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    return link;
}

void *lb_decoder_heap_resize(struct lb_decoder_heap *heap, void *memory, size_t size)
{
    heap->overdrawn = heap->largest && size > heap->largest;
    if (heap->overdrawn)
        longjmp(heap->failed, 1);
    struct lb_decoder_block **link = link_to(heap, memory);
    struct lb_decoder_block *block =
        *link ? realloc(*link, sizeof *block + size) : calloc(1, sizeof *block + size);
    if (!block)
        longjmp(heap->failed, 1);
    *link = block;
    return block->memory;
}

void lb_decoder_heap_free(struct lb_decoder_heap *heap, void *memory)
{
    struct lb_decoder_block **link = link_to(heap, memory), *block = *link;
    if (block)
        *link = block->next;
    free(block);
}

void lb_decoder_heap_empty(struct lb_decoder_heap *heap)
{
    while (heap->blocks)
        lb_decoder_heap_free(heap, heap->blocks->memory);
}
