/* Public structs start with their size, so that programs and libraries of different ages agree. */
#ifndef LB_SIZED_H
#define LB_SIZED_H

#include <lookback/lookback.h>
#include <stdbool.h>

/* False for a struct_size that cannot have been set. */
bool lb_is_struct_size(uint32_t size);

/* Copies the caller's struct into `copy`; fields that it lacks become zero. A null `given` is all
 * zero. Fields that this version does not know must be zero. */
lookback_result lb_read_sized(void *copy, size_t size, const void *given, const char *type);

/* Copies as much of `value` as the caller's struct holds, and zeroes any more that it has. */
lookback_result lb_write_sized(void *given, const void *value, size_t size, const char *type);

/* A field that is kept for later versions must be zero. */
lookback_result lb_check_reserved(uint32_t reserved, const char *type);

#endif
