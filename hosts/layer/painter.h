/* Draws over the bottom left corner of one swapchain's images, and takes that off again.
 *
 * A game may present an image again without drawing all of it. The layer has no queue on which to
 * clean the image before the game gets it back, so it does that at the image's next present: each
 * pixel that is still as the painter left it is restored.
 *
 * After its creation a painter is guarded like its swapchain, by the game. */
#ifndef LAYER_PAINTER_H
#define LAYER_PAINTER_H

#include "layer/registry.h"
#include "session/size.h"

/* What it needs of the swapchain's images. */
#define PAINTER_USAGE (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

struct painter_plan {
    struct device *device;
    VkQueue queue; /* the only one that it draws on; with graphics and compute */
    uint32_t family;
    VkFormat format;
    lookback_color color;
    struct size corner;
    uint32_t image_count;
};

/* Builds pipelines, and submits nothing. Returns null, or else the reason, which lasts until the
 * thread's next call into Lookback. */
const char *painter_create(const struct painter_plan *plan, struct painter **created);

/* Waits for its passes first. Null is ignored. */
void painter_destroy(struct painter *painter);

/* ---- Passes before a present. They never wait. ---- */

/* Whether any image, and so the screen, may hold something of the painter's. */
bool painter_lingers(const struct painter *painter);

/* Returns whether the image is then the game's alone. */
bool painter_erase(struct painter *painter, const struct presented *presented, struct waits *waits);

/* For an image that is the game's alone. Returns whether it drew. */
bool painter_draw(struct painter *painter, const struct presented *presented,
                  lookback_overlay *overlay, struct waits *waits);

#endif
