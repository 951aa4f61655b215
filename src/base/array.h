/* Growable arrays. A zeroed one is empty, and free(array.items) frees it. */
#ifndef LB_ARRAY_H
#define LB_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LB_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

bool lb_array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

/* Both give false, and change nothing, when memory runs out. */
#define LB_RESERVE(array, needed)                                                                  \
    ((array)->capacity >= (needed) ||                                                              \
     lb_array_grow(&(array)->items, &(array)->capacity, needed,                                    \
                   sizeof(*(array)->items) /* NOLINT(bugprone-sizeof-expression) */))
#define LB_PUSH(array, item)                                                                       \
    (LB_RESERVE(array, (array)->count + 1) && ((array)->items[(array)->count++] = (item), true))

/* Bytes being put together. After a failed allocation, `failed` stays set and appending does
 * nothing, so one check at the end is enough. */
struct lb_bytes {
    uint8_t *items;
    size_t count, capacity;
    bool failed;
};

void lb_append(struct lb_bytes *bytes, const void *data, size_t size);
/* Without the zero at its end. */
void lb_append_format(struct lb_bytes *bytes, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The low `size` bytes of `value`, big-endian. Sizes above 8 are padded with zeros in front. */
void lb_append_number(struct lb_bytes *bytes, uint64_t value, size_t size);
void lb_store_number(uint8_t *destination, uint64_t value, size_t size);

/* A formatted string for the caller to free; null when memory runs out. */
char *lb_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
