#include "overlay/canvas.h"

#include "support/test.h"

#include <math.h>
#include <string.h>

canvas *canvas_create(int width, int height, bool linear)
{
    canvas *made = must_allocate(sizeof *made + sizeof(canvas_pixel) * width * height);
    *made = (canvas){width, height, linear};
    canvas_fill(made, (area){0, 0, width, height}, (const double[]){0, 0, 0, 1});
    return made;
}

void canvas_fill(canvas *picture, area where, const double rgba[4])
{
    for (int y = where.y; y < where.y + where.height; y++)
        for (int x = where.x; x < where.x + where.width; x++)
            *canvas_at(picture, x, y) = (canvas_pixel){{rgba[0], rgba[1], rgba[2], rgba[3]}};
}

double linear_to_srgb(double light)
{
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static double shown(const canvas *picture, const canvas_pixel *pixel, int channel)
{
    const double value = pixel->rgba[channel];
    return 255 * (picture->linear && channel < 3 ? linear_to_srgb(value) : value);
}

void check_canvas(const canvas *actual, const canvas *expected, double tolerance)
{
    assert_int_equal(actual->width, expected->width);
    assert_int_equal(actual->height, expected->height);
    const int count = expected->width * expected->height;
    int compared = 0;
    for (int i = 0; i < count; i++) {
        const canvas_pixel *is = &actual->pixels[i], *wanted = &expected->pixels[i];
        compared += !wanted->unsure;
        for (int c = 0; c < 4 && !wanted->unsure; c++)
            check(fabs(is->rgba[c] - wanted->rgba[c]) < 1e-4 ||
                      fabs(shown(expected, is, c) - shown(expected, wanted, c)) <= tolerance,
                  "%c at (%d, %d) is %.1f, not %.1f", "RGBA"[c], i % expected->width,
                  i / expected->width, shown(expected, is, c), shown(expected, wanted, c));
    }
    check(compared > count * 2 / 3, "only %d of %d pixels were compared", compared, count);
}

/* ITU-R BT.709, items 3.2 to 3.4. */
static double video_level(const canvas_pixel *pixel, int plane)
{
    const double *color = pixel->rgba,
                 luma = 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];
    if (plane == 0)
        return 16 + 219 * luma;
    return 128 + 224 * (plane == 1 ? (color[2] - luma) / 1.8556 : (color[0] - luma) / 1.5748);
}

/* Over a square of pixels, or NaN if any is unsure. */
static double mean_level(const canvas *picture, int plane, int left, int top, int side)
{
    double sum = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++)
            sum += canvas_at(picture, x, y)->unsure ? NAN
                                                    : video_level(canvas_at(picture, x, y), plane);
    return sum / (side * side);
}

void check_frame(const clip_frame *actual, const canvas *expected, double tolerance)
{
    assert_int_equal(actual->width, expected->width);
    assert_int_equal(actual->height, expected->height);
    for (int plane = 0; plane < 3; plane++) {
        const int step = plane ? 2 : 1, width = actual->width / step;
        const int count = width * (actual->height / step);
        int compared = 0;
        for (int i = 0; i < count; i++) {
            const int x = i % width * step, y = i / width * step, level = actual->planes[plane][i];
            const double wanted = mean_level(expected, plane, x, y, step);
            compared += !isnan(wanted);
            check(isnan(wanted) || fabs(level - wanted) <= tolerance,
                  "plane %d at (%d, %d) is %d, not %.1f", plane, x, y, level, wanted);
        }
        check(compared > count / 3, "only %d of %d samples were compared", compared, count);
    }
}

backdrop_cell backdrop_cell_of(int index, int width, int height, bool translucent)
{
    const int rows = BACKDROP_CELLS / BACKDROP_COLUMNS;
    const int column = index % BACKDROP_COLUMNS, row = index / BACKDROP_COLUMNS;
    const int x = column * width / BACKDROP_COLUMNS, y = row * height / rows;
    return (backdrop_cell){
        {x, y, (column + 1) * width / BACKDROP_COLUMNS - x, (row + 1) * height / rows - y},
        {(20 + 60 * column) / 255.0, (30 + 90 * row) / 255.0, (25 + index * 7 % 12 * 19) / 255.0,
         translucent ? index % 4 / 3.0 : 1}};
}

canvas *backdrop_canvas(int width, int height, bool linear, bool translucent)
{
    canvas *made = canvas_create(width, height, linear);
    for (int i = 0; i < BACKDROP_CELLS; i++) {
        const backdrop_cell cell = backdrop_cell_of(i, width, height, translucent);
        canvas_fill(made, cell.where, cell.rgba);
    }
    return made;
}
