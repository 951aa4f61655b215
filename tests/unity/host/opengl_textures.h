/* Unity's render textures on OpenGL. In the render context only. */
#ifndef TESTS_UNITY_HOST_OPENGL_TEXTURES_H
#define TESTS_UNITY_HOST_OPENGL_TEXTURES_H

#include "device.h"
#include "rig/egl_display.h"
#include "rig/opengl_readings.h"

void opengl_textures_start(bool es);
uint32_t opengl_textures_count_objects(void);
/* After an event. Binding a deleted name can make a texture of it, with no error. */
void opengl_textures_check_destroyed(void);

bool opengl_texture_create(texture *image);
void opengl_texture_destroy(texture *image);
void opengl_texture_bind_target(const texture *image);
void opengl_texture_fill(texture *image, const uint8_t *pixels);
void opengl_texture_clear(texture *image, const uint8_t color[4]);
void opengl_texture_resolve(const texture *image);
void opengl_texture_read(texture *image, uint8_t *pixels);

#endif
