// Reading a draw list, whose layout is in src/compose/draw_list.h, in cells of 16 bytes.

#ifdef VULKAN
layout(std430, binding = 2) readonly buffer List { uvec4 cells[]; };
uvec4 cell(uint index) { return cells[index]; }
#else
uniform highp usampler2D list;
uvec4 cell(uint index) { return texelFetch(list, ivec2(index & 511u, index >> 9), 0); }
#endif

vec4 floats(uint index) { return uintBitsToFloat(cell(index)); }

uint list_word(uint index)
{
    uvec4 four = cell(index >> 2);
    uvec2 two = (index & 2u) == 0u ? four.xy : four.zw;
    return (index & 1u) == 0u ? two.x : two.y;
}

// In the header.
const uint LIGHT_COUNT = 4u, TILING_AND_TARGET = 8u, SIZE_AND_WHITE = 9u;
// In a triangle.
const uint EDGES = 0u, CORNERS = 3u, PLACE = 5u, COLOR = 8u, NORMAL = 11u, CROP = 14u;
const uint PICTURE = 15u, NORMAL_MAP = 16u;

// Its first cell.
uint triangle_at(uint number) { return 10u + 17u * number; }

const uvec2 TILE = uvec2(64, 16);

// The words that number the triangles on a pixel's tile: the first, and one past the last.
uvec2 triangles_at(uvec2 pixel)
{
    uvec2 tiling = cell(TILING_AND_TARGET).xy, tile = pixel / TILE;
    uint word = tiling.x + tile.y * tiling.y + tile.x;
    return uvec2(list_word(word), list_word(word + 1u));
}

// Between the target's rows and the picture's, either way.
vec2 upright(vec2 position)
{
    bool bottom_up = cell(TILING_AND_TARGET).w != 0u;
    return vec2(position.x, bottom_up ? floats(SIZE_AND_WHITE).y - position.y : position.y);
}
