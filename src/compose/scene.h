/* One state of an overlay: its checked layers and its packed lights. */
#ifndef LB_SCENE_H
#define LB_SCENE_H

#include "base/array.h"
#include "compose/image.h"

struct lb_layer {
    /* With its defaults filled in. It holds a reference to each image, its text has become its
     * image, and it has no other pointer. */
    lookback_layer given;
    size_t first_vertex;
    struct lb_text_key {
        uint64_t hash, font;
        float size; /* zero if the layer has no text */
    } text;
};

struct lb_scene {
    uint64_t revision; /* never reused; zero is equal to none */
    float lights[LOOKBACK_MAX_LIGHTS][2][4];
    LB_ARRAY(struct lb_layer) layers;
    LB_ARRAY(lookback_vertex) vertices;
};

/* Both give an empty scene its layers. After an error it may have some of them. */
lookback_result lb_scene_read(struct lb_scene *scene, const lookback_layer *layers, uint32_t count,
                              const struct lb_scene *with_texts);
lookback_result lb_scene_copy(struct lb_scene *scene, const struct lb_scene *from);

/* Of layers that may be invalid: whether one is a redaction, or their sizes make that unknown. */
bool lb_layers_may_redact(const lookback_layer *layers, uint32_t count);

/* Removes the layers, and keeps their room. */
void lb_scene_empty(struct lb_scene *scene);
void lb_scene_free(struct lb_scene *scene);

#endif
