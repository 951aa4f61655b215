#version 450
#extension GL_GOOGLE_include_directive : require

#include "color.glsl"
#include "draw_list.glsl"
#include "overlay.glsl"
#include "screen_fragment.glsl"
