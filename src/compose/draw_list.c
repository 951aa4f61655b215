#include "compose/draw_list.h"

#include "base/error.h"
#include "base/numbers.h"
#include "compose/shapes.h"
#include "compose/tiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = sizeof(struct lb_list_header) / 4,
    TRIANGLE_WORDS = sizeof(struct lb_triangle) / 4
};

/* One layer's way into the list. */
struct builder {
    struct lb_draw_list *list;
    const struct lb_view *view;
    const lookback_layer *layer;
    struct lb_placement box;
    double pixel_area, picture_area; /* of its triangles; the whole picture is 1 */
    bool out_of_memory;
};

/* A corner in the view's pixels, with the values that are spread over its triangle. */
struct corner {
    float x, y;
    double place[4], color[4], normal[4];
};

static struct corner transform(const struct builder *builder, const lookback_vertex *vertex)
{
    const lookback_layer *layer = builder->layer;
    const struct lb_placement *box = &builder->box;
    const struct lb_picture *frame = &builder->view->frame;
    const struct lb_point at =
        lb_box_point(box, (struct lb_point){vertex->x * box->size.x, vertex->y * box->size.y});
    const struct lb_point normal =
        lb_turn(box, (struct lb_point){vertex->normal[0], vertex->normal[1]});
    /* Beyond any view, and within what single precision can multiply. */
    static const double far = 1e12;
    struct corner corner = {
        (float)LB_CLAMP(at.x, -far, far),
        (float)LB_CLAMP(at.y, -far, far),
        .place = {vertex->u, vertex->v},
        .normal = {normal.x, normal.y, vertex->normal[2], layer->ambient},
    };
    if (layer->flags & LOOKBACK_LAYER_MAP_TO_SCREEN) {
        corner.place[0] = ((double)corner.x - frame->left) / (frame->right - frame->left);
        corner.place[1] = ((double)corner.y - frame->top) / (frame->bottom - frame->top);
    }
    for (size_t i = 0; i < 2; i++)
        corner.place[i] = layer->crop[i] + corner.place[i] * (layer->crop[i + 2] - layer->crop[i]);
    corner.color[3] = (double)layer->color[3] * vertex->color[3];
    for (size_t i = 0; i < 3; i++)
        corner.color[i] = (double)layer->color[i] * vertex->color[i] * corner.color[3];
    return corner;
}

/* The sides from a triangle's first corner, and twice its signed area. */
struct sides {
    struct lb_point second, third;
    double area;
};

static struct lb_slope slope_of(const struct sides *sides, const double *first,
                                const double *second, const double *third)
{
    struct lb_slope slope;
    for (size_t i = 0; i < 4; i++) {
        const double to_second = second[i] - first[i], to_third = third[i] - first[i];
        slope.at[i] = (float)first[i];
        slope.right[i] =
            (float)((to_second * sides->third.y - to_third * sides->second.y) / sides->area);
        slope.down[i] =
            (float)((to_third * sides->second.x - to_second * sides->third.x) / sides->area);
    }
    return slope;
}

/* The two triangles on an edge get exactly opposite numbers, so each pixel goes to one of them. */
static void set_edge(float edge[4], const struct corner *from, const struct corner *to, double sign)
{
    edge[0] = (float)(sign * ((double)from->y - to->y));
    edge[1] = (float)(sign * ((double)to->x - from->x));
    edge[2] = (float)(sign * ((double)from->x * to->y - (double)to->x * from->y));
}

static bool is_outside(const struct corner corners[3], struct lb_size size)
{
    unsigned beyond = ~0U;
    for (const struct corner *at = corners; at < corners + 3; at++)
        beyond &= (at->x <= 0 ? 1U : 0) | (at->y <= 0 ? 2U : 0) |
                  (at->x >= (float)size.width ? 4U : 0) | (at->y >= (float)size.height ? 8U : 0);
    return beyond;
}

static void add_triangle(void *user, const lookback_vertex vertices[3])
{
    struct builder *builder = user;
    struct lb_draw_list *list = builder->list;
    const struct corner corners[] = {transform(builder, vertices), transform(builder, vertices + 1),
                                     transform(builder, vertices + 2)};
    const struct corner *first = corners, *second = corners + 1, *third = corners + 2;
    struct sides sides = {{(double)second->x - first->x, (double)second->y - first->y},
                          {(double)third->x - first->x, (double)third->y - first->y},
                          0};
    sides.area = sides.second.x * sides.third.y - sides.third.x * sides.second.y;
    if (fabs(sides.area) < 1e-9 || is_outside(corners, builder->view->size))
        return;
    if (!LB_RESERVE(&list->words, list->words.count + TRIANGLE_WORDS)) {
        builder->out_of_memory = true;
        return;
    }
    list->words.count += TRIANGLE_WORDS;
    struct lb_triangle *triangle = &lb_list_triangles(list)[list->triangle_count++];
    const float *crop = builder->layer->crop;
    *triangle = (struct lb_triangle){
        .corners = {{first->x, first->y}, {second->x, second->y}, {third->x, third->y}},
        .turn = {(float)builder->box.cosine, (float)builder->box.sine},
        .place = slope_of(&sides, first->place, second->place, third->place),
        .color = slope_of(&sides, first->color, second->color, third->color),
        .normal = slope_of(&sides, first->normal, second->normal, third->normal),
        .crop = {fminf(crop[0], crop[2]), fminf(crop[1], crop[3]), fmaxf(crop[0], crop[2]),
                 fmaxf(crop[1], crop[3])},
    };
    for (size_t i = 0; i < 3; i++)
        set_edge(triangle->edges[i], &corners[i], &corners[(i + 1) % 3], sides.area > 0 ? 1 : -1);
    const struct lb_slope *place = &triangle->place;
    builder->pixel_area += fabs(sides.area);
    builder->picture_area += fabs(sides.area * ((double)place->right[0] * place->down[1] -
                                                (double)place->right[1] * place->down[0]));
}

/* Takes the smallest level that still has a texel for each pixel. */
static struct lb_sampling sample_image(struct builder *builder, const lookback_image *image)
{
    if (!image)
        return (struct lb_sampling){0};
    const struct lb_texels *level = image->levels, *last = level + image->level_count - 1;
    while (level < last && !(builder->layer->flags & LOOKBACK_LAYER_NEAREST) &&
           builder->picture_area * level[1].width * level[1].height >= 0.999 * builder->pixel_area)
        level++;
    struct lb_draw_list *list = builder->list;
    size_t use = list->uses.count;
    while (use > 0 && list->uses.items[use - 1] != level)
        use--;
    if (!use) {
        builder->out_of_memory |= !LB_PUSH(&list->uses, level);
        use = list->uses.count;
    }
    return (struct lb_sampling){(uint32_t)use - 1, level->width, level->height, 0};
}

static void set_materials(struct builder *builder, size_t first_triangle)
{
    const lookback_layer *layer = builder->layer;
    struct lb_draw_list *list = builder->list;
    struct lb_sampling picture = sample_image(builder, layer->image);
    struct lb_sampling normal_map = sample_image(builder, layer->normal_map);
    if (layer->texture) {
        const lookback_texture *texture = &builder->view->textures[layer->texture - 1];
        picture = (struct lb_sampling){layer->texture - 1, texture->width, texture->height,
                                       texture->flags | LB_SAMPLE_HOST};
        list->shown_textures |= 1U << picture.source;
    }
    normal_map.flags = layer->flags & LOOKBACK_LAYER_NEAREST ? LB_SAMPLE_NEAREST : 0;
    picture.flags |= normal_map.flags | (layer->flags & LOOKBACK_LAYER_LIT ? LB_SHADE_LIT : 0);
    for (size_t i = first_triangle; i < list->triangle_count; i++) {
        lb_list_triangles(list)[i].picture = picture;
        lb_list_triangles(list)[i].normal_map = normal_map;
    }
}

static lookback_result add_layer(struct lb_draw_list *list, const struct lb_scene *scene,
                                 const struct lb_layer *layer, const struct lb_view *view)
{
    const lookback_layer *given = &layer->given;
    const lookback_image *image = given->image ? given->image : given->normal_map;
    struct lb_size picture = {lookback_image_width(image), lookback_image_height(image)};
    if (given->texture) {
        const lookback_texture *texture = &view->textures[given->texture - 1];
        picture = (struct lb_size){texture->width, texture->height};
    }
    if (!lb_layer_shows(given, view))
        return LOOKBACK_OK;

    struct builder builder = {list, view, given, .box = lb_place(layer, picture, view)};
    const size_t first_triangle = list->triangle_count;
    if (given->shape == LOOKBACK_SHAPE_TRIANGLES)
        for (size_t i = 0; i < given->vertex_count; i += 3)
            add_triangle(&builder, &scene->vertices.items[layer->first_vertex + i]);
    else
        lb_triangulate(given, &builder.box, add_triangle, &builder);
    if (list->triangle_count > first_triangle)
        set_materials(&builder, first_triangle);
    return builder.out_of_memory ? LB_OUT_OF_MEMORY() : LOOKBACK_OK;
}

static void write_header(struct lb_draw_list *list, const struct lb_scene *scene,
                         const struct lb_view *view)
{
    const bool screen = view->destination == LOOKBACK_TO_SCREEN;
    const uint32_t transfer = screen ? view->frame.transfer : LB_TRANSFER_ENCODED;
    struct lb_list_header *header = lb_list_header(list);
    *header = (struct lb_list_header){
        .transfer = transfer,
        .bottom_up = view->bottom_up,
        .size = {(float)view->size.width, (float)view->size.height},
        .white = transfer > LB_TRANSFER_LINEAR ? 1 / view->frame.to_white : 1,
    };
    memcpy(header->lights, scene->lights, sizeof header->lights);
}

lookback_result lb_draw_list_build(struct lb_draw_list *list, const struct lb_scene *scene,
                                   const struct lb_view *view)
{
    /* The list does not depend on which textures they are. */
    struct lb_view like = *view;
    for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++)
        like.textures[i].handle = 0;
    /* Equal numbers with unequal bytes only cost time. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    const bool same_view = memcmp(&like, &list->view, sizeof like) == 0;
    if (scene->revision && scene->revision == list->scene_revision && same_view)
        return LOOKBACK_SKIPPED;

    list->scene_revision = list->triangle_count = list->touched_tiles = list->shown_textures = 0;
    list->uses.count = 0;
    if (!LB_RESERVE(&list->words, HEADER_WORDS))
        return LB_OUT_OF_MEMORY();
    list->words.count = HEADER_WORDS;
    write_header(list, scene, view);
    for (size_t i = 0; i < scene->layers.count; i++)
        LB_TRY(add_layer(list, scene, &scene->layers.items[i], view));
    if (view->destination == LOOKBACK_TO_CLIP && list->triangle_count)
        LB_TRY(lb_add_tiles(list, view->size));
    list->scene_revision = scene->revision;
    list->view = like;
    return LOOKBACK_OK;
}

void lb_draw_list_free(struct lb_draw_list *list)
{
    free(list->words.items);
    free(list->uses.items);
}
