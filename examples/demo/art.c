#include "demo/art.h"

#include <math.h>
#include <stdbool.h>

enum { SIDE = 96 };

/* Each takes a point from (-1, -1) at the top left to (1, 1), and gives RGBA from 0 to 1. */
typedef void painter(double x, double y, double rgba[4]);

static void paint_logo(double x, double y, double rgba[4])
{
    const double radius = hypot(x, y);
    const bool is_gap = x < 0 && y < 0 && y > x;
    const double ring = is_gap ? -1 : 0.11 - fabs(radius - 0.68);
    const double along = (y - x) / sqrt(2), across = fabs(-(x + y) / sqrt(2) - 0.68);
    const double head = fmin(along + 0.06, (0.34 - along) * 0.6 - across * 0.8);
    const double play = fmin(x + 0.2, (0.36 - x) * 0.5 - fabs(y) * 0.86);
    rgba[0] = rgba[1] = rgba[2] = 1;
    rgba[3] = 0.5 + fmax(fmax(ring, head), play) * SIDE / 2;
}

static void paint_medal(double x, double y, double rgba[4])
{
    const double radius = fmax(hypot(x, y), 1e-6);
    const double slope = radius < 0.5 ? 2 * radius : 0.9 * sin((radius - 0.75) * 4 * acos(0));
    rgba[0] = 0.5 + 0.5 * sin(slope) * x / radius;
    rgba[1] = 0.5 - 0.5 * sin(slope) * y / radius;
    rgba[2] = 0.5 + 0.5 * cos(slope);
    rgba[3] = 1;
}

static void paint_rainbow(double x, double y, double rgba[4])
{
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = 0.62 + 0.38 * cos(8 * hypot(1.8 * (x + 1), y + 0.6) + 2.1 * channel);
    rgba[3] = 1;
}

lookback_result art_create(art which, lookback_image **image)
{
    static painter *const painters[ART_COUNT] = {paint_logo, paint_medal, paint_rainbow};
    uint8_t bytes[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double rgba[4];
            painters[which]((2.0 * x + 1) / SIDE - 1, (2.0 * y + 1) / SIDE - 1, rgba);
            for (int channel = 0; channel < 4; channel++)
                bytes[y][x][channel] = (uint8_t)lround(255 * fmin(fmax(rgba[channel], 0), 1));
        }
    }
    const lookback_pixels pixels = {
        .struct_size = sizeof pixels, .rgba = bytes, .width = SIDE, .height = SIDE};
    return lookback_image_create(&pixels, image);
}
