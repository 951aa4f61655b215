#include "rig/texels.h"

#include "support/test.h"

#include <math.h>
#include <string.h>

size_t texel_bytes(VkFormat format)
{
    bool wide = format == VK_FORMAT_R16G16B16A16_SFLOAT || format == VK_FORMAT_R16G16B16A16_UNORM;
    return wide ? 8 : 4;
}

static uint64_t unorm(double value, int bits)
{
    return (uint64_t)lround(value * ((1 << bits) - 1));
}

/* A float with five bits of exponent and no sign. */
static uint64_t small_float(double value, int mantissa_bits)
{
    if (!isfinite(value))
        return UINT64_C(31) << mantissa_bits | (isnan(value) != 0);
    int exponent = value < 0x1p-14 ? -14 : ilogb(value);
    /* The leading one, or a carry from rounding, adds itself to the exponent. */
    return ((uint64_t)(exponent + 14) << mantissa_bits) +
           (uint64_t)lround(ldexp(value, mantissa_bits - exponent));
}

static uint64_t half(double value)
{
    return (value < 0 ? 0x8000 : 0) | small_float(fabs(value), 10);
}

static uint64_t unorms(double low, double middle, double high, int bits)
{
    return unorm(low, bits) | unorm(middle, bits) << bits | unorm(high, bits) << 2 * bits;
}

static uint64_t pack(VkFormat format, double r, double g, double b)
{
    switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
        return unorms(r, g, b, 8);
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
        return unorms(b, g, r, 8);
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
        return unorms(r, g, b, 10);
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
        return unorms(b, g, r, 10);
    case VK_FORMAT_R16G16B16A16_UNORM:
        return unorms(r, g, b, 16);
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        return half(r) | half(g) << 16 | half(b) << 32;
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
        return small_float(r, 6) | small_float(g, 6) << 11 | small_float(b, 5) << 22;
    default:
        fail_at(__FILE__, __LINE__, "the rig cannot write format %d", format);
    }
}

void texel_store(VkFormat format, const double color[3], uint8_t *texel)
{
    uint64_t little_endian = pack(format, color[0], color[1], color[2]);
    memcpy(texel, &little_endian, texel_bytes(format));
}
