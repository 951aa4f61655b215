/* One way of running effect chains, so that each test runs on all of them. There is one open at a
 * time. What Lookback asks of the graphics API is watched, and whatever it says that it does not
 * need is spoilt, as a tile-based GPU would. */
#ifndef TESTS_EFFECTS_BACKEND_H
#define TESTS_EFFECTS_BACKEND_H

#include "rig/results.h"
#include "support/test.h"

#include <lookback/effects.h>

/* Of the latest run, from the calls that it made. */
typedef struct observed {
    int native_passes, draws;
    int attachments_loaded, attachments_stored;
} observed;

/* Four bytes to a pixel, red first. */
typedef struct lent_image lent_image;

typedef struct backend {
    const char *name;
    bool is_vulkan, merges, multisamples;
    observed seen;

    /* `texels` may be null, and must be with several samples. */
    lent_image *(*make_image)(lookback_effect_image shape, const uint8_t *texels);
    void (*read_image)(lent_image *image, uint8_t *texels);
    void (*free_image)(lent_image *image);

    lookback_result (*create)(const lookback_effect_chain *chain, void **effects);
    lookback_result (*get_plan)(void *effects, lookback_effect_plan *plan);
    lookback_result (*run)(void *effects, lent_image *const *images, uint32_t count,
                           const lookback_effect_run *run);
    void (*destroy)(void *effects);
    void (*close)(void);
} backend;

typedef enum backend_kind {
    ON_VULKAN,
    ON_ES,
    ON_CORE,
    MAIN_BACKENDS,
    ON_ES_3_0 = MAIN_BACKENDS, /* with one colour mask for all draw buffers */
    ON_ES_WITHOUT_FETCH,
    ON_COMPATIBILITY_3_3,
    ALL_BACKENDS
} backend_kind;

/* What a device pretends; zero is the truth. */
typedef struct pretence {
    uint32_t limit; /* on input attachments, or on draw buffers */
    bool lazy_memory, sample_shading;
    bool keeps_invalidated; /* on OpenGL */
} pretence;

backend *open_vulkan(pretence pretended);
backend *open_opengl(backend_kind kind, pretence pretended);

static inline backend *open_backend(backend_kind kind)
{
    backend *opened =
        kind == ON_VULKAN ? open_vulkan((pretence){0}) : open_opengl(kind, (pretence){0});
    describe_case("%s", opened->name);
    return opened;
}

#endif
