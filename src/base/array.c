#include "base/array.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lb_array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
    const size_t grown = LB_MAX(needed, *capacity + *capacity / 2 + 16);
    if (grown > SIZE_MAX / item_size)
        return false;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

static uint8_t *extend(struct lb_bytes *bytes, size_t size)
{
    bytes->failed = bytes->failed || !LB_RESERVE(bytes, bytes->count + size);
    if (bytes->failed || size == 0)
        return NULL;
    bytes->count += size;
    return bytes->items + bytes->count - size;
}

void lb_append(struct lb_bytes *bytes, const void *data, size_t size)
{
    uint8_t *destination = extend(bytes, size);
    if (destination)
        memcpy(destination, data, size);
}

void lb_append_format(struct lb_bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *destination = (char *)extend(bytes, size);
    if (destination) {
        va_start(arguments, format);
        vsnprintf(destination, size, format, arguments);
        va_end(arguments);
        bytes->count--;
    }
}

void lb_append_number(struct lb_bytes *bytes, uint64_t value, size_t size)
{
    uint8_t *destination = extend(bytes, size);
    if (destination)
        lb_store_number(destination, value, size);
}

void lb_store_number(uint8_t *destination, uint64_t value, size_t size)
{
    for (; size > 0; value >>= 8)
        destination[--size] = (uint8_t)value;
}

char *lb_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}
