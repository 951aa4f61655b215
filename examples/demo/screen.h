/* What the demo has in place of a window and of a pass for its interface. It knows nothing of
 * Lookback. */
#ifndef DEMO_SCREEN_H
#define DEMO_SCREEN_H

#include "headless/headless.h"

/* Its images stay in the layouts that they start in. */
typedef struct screen {
    headless_image *picture; /* the scene's, which is drawn over */
    headless_image shown;    /* a small copy of the latest that was presented */
    headless_image graded;   /* a small texture that the effects make */
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
} screen;

/* Call screen_destroy() whatever this returns. Errors are in `gpu->error`. */
bool screen_create(screen *window, headless *gpu, headless_image *picture, VkExtent2D shown,
                   VkExtent2D graded);
/* Begins a render pass that draws over `picture`. */
void screen_begin(screen *window, VkCommandBuffer commands);
void screen_destroy(screen *window, headless *gpu);

#endif
