// A compute shader that makes the tiles which an overlay touches; planes.glsl leaves those out. An
// invocation makes one pixel, since the overlay's code is long and mostly waits for memory. A
// workgroup makes two rows of a tile, and then packs them into words.
//
// The includer declares what planes.glsl needs, and brings in overlay.glsl.

layout(local_size_x = 64, local_size_y = 2) in;

shared vec3 colors[2 * 64];

vec2 chroma_at(uint x)
{
    return chroma_of((colors[x] + colors[x + 1u] + colors[x + 64u] + colors[x + 65u]) * 0.25);
}

void write_luma(uvec2 corner, uint x, uint row)
{
    uint first = 64u * row + x;
    vec4 luma = vec4(luma_of(colors[first]), luma_of(colors[first + 1u]),
                     luma_of(colors[first + 2u]), luma_of(colors[first + 3u]));
    words[(offsets[0] + pitches[0] * (corner.y + row) + corner.x + x) / 4u] = packUnorm4x8(luma);
}

// For I420, alternate invocations write the two planes.
void write_chroma(uvec2 corner, uint x)
{
    bool planar = pitches[2] != 0u;
    uint first = planar ? x & ~7u : x;
    vec4 chroma = vec4(chroma_at(first), chroma_at(first + 2u));
    uint at = offsets[1] + pitches[1] * (corner.y / 2u) + corner.x + x;
    if (planar) {
        vec4 next = vec4(chroma_at(first + 4u), chroma_at(first + 6u));
        chroma = x == first ? vec4(chroma.xz, next.xz) : vec4(chroma.yw, next.yw);
        uvec3 rows = offsets.xyz + pitches.xyz * (corner.y / 2u);
        at = (x == first ? rows[1] : rows[2]) + (corner.x + first) / 2u;
    }
    if (corner.x + first < size.x)
        words[at / 4u] = packUnorm4x8(chroma);
}

void write_tiles()
{
    uint touched = list_word(cell(SIZE_AND_WHITE).w + gl_WorkGroupID.y);
    uvec2 corner = uvec2(touched & 0xFFFFu, touched >> 16) * TILE + uvec2(0u, 2u * gl_WorkGroupID.x);
    ivec2 pixel = min(ivec2(corner + gl_LocalInvocationID.xy), last_pixel);
    colors[gl_LocalInvocationIndex] = overlaid_color(picture, pixel);
    barrier();

    // Sixteen invocations for each row of luma, and sixteen for the chroma.
    uint x = gl_LocalInvocationIndex % 16u * 4u, part = gl_LocalInvocationIndex / 16u;
    if (corner.y >= size.y)
        return;
    if (part < 2u && corner.x + x < size.x)
        write_luma(corner, x, part);
    if (part == 2u)
        write_chroma(corner, x);
}
