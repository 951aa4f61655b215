#include "base/sized.h"

#include "base/error.h"
#include "base/numbers.h"

#include <string.h>

/* Anything else is a struct_size that was never set. */
enum { SMALLEST_STRUCT = 8, LARGEST_STRUCT = 4096 };

bool lb_is_struct_size(uint32_t size)
{
    return size >= SMALLEST_STRUCT && size <= LARGEST_STRUCT && size % 4 == 0;
}

static lookback_result read_size(const void *given, const char *type, size_t *size)
{
    uint32_t struct_size;
    memcpy(&struct_size, given, sizeof struct_size);
    if (!lb_is_struct_size(struct_size))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s.struct_size is %u; set it to sizeof(%s).", type,
                       struct_size, type);
    *size = struct_size;
    return LOOKBACK_OK;
}

lookback_result lb_read_sized(void *copy, size_t size, const void *given, const char *type)
{
    memset(copy, 0, size);
    if (!given)
        return LOOKBACK_OK;
    size_t given_size;
    LB_TRY(read_size(given, type, &given_size));
    for (size_t i = size; i < given_size; i++)
        if (((const uint8_t *)given)[i])
            return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                           "%s sets a field that Lookback %s does not know; update the library.",
                           type, lookback_version());
    memcpy(copy, given, LB_MIN(size, given_size));
    return LOOKBACK_OK;
}

lookback_result lb_write_sized(void *given, const void *value, size_t size, const char *type)
{
    if (!given)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "The %s to fill in is null.", type);
    size_t given_size;
    LB_TRY(read_size(given, type, &given_size));
    const size_t skip = sizeof(uint32_t);
    memset((uint8_t *)given + skip, 0, given_size - skip);
    memcpy((uint8_t *)given + skip, (const uint8_t *)value + skip, LB_MIN(size, given_size) - skip);
    return LOOKBACK_OK;
}

lookback_result lb_check_reserved(uint32_t reserved, const char *type)
{
    return reserved ? LB_FAIL(LOOKBACK_ERROR_INVALID, "%s.reserved is not zero.", type)
                    : LOOKBACK_OK;
}
