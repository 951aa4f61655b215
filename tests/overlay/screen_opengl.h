/* The inside of the OpenGL screen, for the tests of that back end alone. */
#ifndef TESTS_OVERLAY_SCREEN_OPENGL_H
#define TESTS_OVERLAY_SCREEN_OPENGL_H

#include "overlay/screen.h"
#include "rig/opengl_host.h"

#include <lookback/opengl_compositor.h>

typedef struct opengl_surface {
    GLuint framebuffer; /* zero is the window */
    GLuint texture, renderbuffer;
} opengl_surface;

/* The textures of a scene. */
typedef struct opengl_loan {
    lookback_texture textures[LOOKBACK_MAX_TEXTURES];
    uint32_t count;
} opengl_loan;

typedef struct opengl_screen {
    screen base;
    opengl_host *host;
    lookback_opengl_compositor *compositor;
} opengl_screen;

/* Takes over the host. */
opengl_screen *opengl_screen_create(opengl_host *host);
void opengl_paint_backdrop(const opengl_screen *self, const surface *target, bool translucent);

/* `loan` may be null, and must outlive the result. */
lookback_opengl_target opengl_target_of(const surface *target, const opengl_loan *loan);
lookback_opengl_image opengl_image_of(const surface *target);

opengl_loan opengl_lend(const scene *built);
void opengl_take_back(const opengl_loan *loan);

#endif
