#include "overlay/screen.h"

#include "overlay/model.h"

#include <stdlib.h>

static bool is_linear(const surface *target)
{
    if (target->color)
        return target->color == LOOKBACK_COLOR_LINEAR || target->color == LOOKBACK_COLOR_SCRGB;
    return target->storage == STORAGE_SRGB || target->storage == STORAGE_FLOAT;
}

surface surface_create(screen *on, surface described, bool translucent)
{
    if (!described.width)
        described.width = SCENE_WIDTH, described.height = SCENE_HEIGHT;
    on->create(on, &described, translucent);
    return described;
}

canvas *surface_backdrop(const surface *target, bool translucent)
{
    return backdrop_canvas(target->width, target->height, is_linear(target), translucent);
}

canvas *surface_canvas(const surface *target, const float *rgba)
{
    canvas *made = canvas_create(target->width, target->height, is_linear(target));
    for (int row = 0; row < target->height; row++)
        for (int x = 0; x < target->width; x++)
            for (int c = 0; c < 4; c++)
                canvas_at(made, x, target->bottom_up ? target->height - 1 - row : row)->rgba[c] =
                    *rgba++;
    return made;
}

area surface_area(const surface *target, area where)
{
    if (target->bottom_up)
        where.y = target->height - where.y - where.height;
    return where;
}

void check_surface_shows(screen *on, const surface *target, const scene *built)
{
    canvas *expected = surface_backdrop(target, false), *actual = on->read(on, target);
    model_draw(expected, built, (view){.color = target->color, .white_nits = target->white_nits});
    /* Each of a picture, a filter and a blend may round to eight bits. */
    check_canvas(actual, expected, 2.5);
    free(expected);
    free(actual);
}
