#version 450
#extension GL_GOOGLE_include_directive : require

// The capture pass: a source image into the planes of an encoder's surface.

layout(constant_id = 0) const bool SCALED = true;
layout(constant_id = 1) const bool ENCODED = false; // within 0 to 1, and ready for display

#ifdef MULTISAMPLED
layout(binding = 0) uniform sampler2DMS source;
#else
layout(binding = 0) uniform sampler2D source;
#endif

layout(binding = 1) writeonly buffer Surface { uint words[]; };

#include "color.glsl"
#include "picture.glsl"
#ifdef OVERLAID
#include "draw_list.glsl"
#endif

// Laid out as struct lb_capture_constants.
layout(push_constant) uniform Constants {
    Picture picture;
    uvec4 offsets; // of each plane, in bytes
    uvec4 pitches; // NV12 has no third plane, and so no third pitch
    uvec2 size;    // beyond the last pixel, the edge is repeated
    ivec2 last_pixel;
};

#ifdef TILES
#include "overlay.glsl"
#include "tiles.glsl"
void main() { write_tiles(); }
#else
#include "planes.glsl"
void main() { write_planes(); }
#endif
