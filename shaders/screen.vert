#version 450
#extension GL_GOOGLE_include_directive : require

#include "draw_list.glsl"
#include "screen_vertex.glsl"
