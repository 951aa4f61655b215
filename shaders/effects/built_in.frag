#version 450
#extension GL_GOOGLE_include_directive : require
// Compiled for each way of reading its inputs: FIRST and SECOND are macros of effects.glsl.

#include "../../include/lookback/effects.glsl"

FIRST(0)
#ifdef SECOND
#define TWO_INPUTS
SECOND(1)
#endif

#include "built_in.glsl"
