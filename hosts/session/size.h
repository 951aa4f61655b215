#ifndef SESSION_SIZE_H
#define SESSION_SIZE_H

#include <stdbool.h>
#include <stdint.h>

struct size {
    uint32_t width, height;
};

static inline bool size_equals(struct size left, struct size right)
{
    return left.width == right.width && left.height == right.height;
}

#endif
