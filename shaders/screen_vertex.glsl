// Draws a draw list's triangles with the rasteriser, and no vertex buffer.

#ifdef VULKAN
layout(location = 0) flat out uint triangle;
#define VERTEX gl_VertexIndex
#else
flat out uint triangle;
#define VERTEX gl_VertexID
#endif

void main()
{
    triangle = triangle_at(uint(VERTEX) / 3u);
    int corner = VERTEX % 3;
    vec4 pair = floats(triangle + CORNERS + uint(corner / 2));
    vec2 position = upright(corner == 1 ? pair.zw : pair.xy);
    gl_Position = vec4(position / floats(SIZE_AND_WHITE).xy * 2.0 - 1.0, 0.5, 1.0);
}
