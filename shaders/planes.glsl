// A compute shader's way from clip_color() into the planes of an encoder's surface. An invocation
// makes 4 x 2 pixels, so that a row of them writes whole cache lines, which is what the bus moves
// best. For I420 it makes 8 x 2, since it must fill a word of each plane.
//
// The includer declares `words`, and the constants that shaders/capture.comp lists. With OVERLAID
// it brings in draw_list.glsl, and the tiles that the overlay touches are left to tiles.glsl.

layout(local_size_x = 64, local_size_y = 2) in;

struct Quad {
    vec2 upper_luma, lower_luma, chroma;
};

vec3 color_at(ivec2 pixel) { return clip_color(picture, min(pixel, last_pixel)); }

Quad quad_at(ivec2 pixel)
{
    vec3 upper_left = color_at(pixel);
    vec3 upper_right = color_at(pixel + ivec2(1, 0));
    vec3 lower_left = color_at(pixel + ivec2(0, 1));
    vec3 lower_right = color_at(pixel + ivec2(1, 1));
    return Quad(vec2(luma_of(upper_left), luma_of(upper_right)),
                vec2(luma_of(lower_left), luma_of(lower_right)),
                chroma_of((upper_left + upper_right + lower_left + lower_right) * 0.25));
}

uint even_bytes(uvec2 bytes)
{
    bytes &= 0x00FF00FFu;
    bytes = (bytes | bytes >> 8) & 0xFFFFu;
    return bytes.x | bytes.y << 16;
}

void write_planes()
{
    bool planar = pitches[2] != 0u;
    uint blocks = planar ? 2u : 1u;
    uvec2 block = gl_GlobalInvocationID.xy * uvec2(blocks, 1);
    // A block may run past the right edge, into the rows' padding.
    if (any(greaterThanEqual(block * uvec2(4, 2), size)))
        return;
#ifdef OVERLAID
    uvec2 triangles = triangles_at(block * uvec2(4, 2));
    if (triangles.x < triangles.y)
        return;
#endif

    uvec3 rows = (offsets.xyz + pitches.xyz * uvec3(2, 1, 1) * block.y) / 4u;
    uvec2 chroma = uvec2(0);
    for (uint x = block.x; x < block.x + blocks; x++) {
        ivec2 corner = ivec2(4u * x, 2u * block.y);
        Quad left = quad_at(corner), right = quad_at(corner + ivec2(2, 0));
        words[rows[0] + x] = packUnorm4x8(vec4(left.upper_luma, right.upper_luma));
        words[rows[0] + pitches[0] / 4u + x] = packUnorm4x8(vec4(left.lower_luma, right.lower_luma));
        chroma = uvec2(chroma.y, packUnorm4x8(vec4(left.chroma, right.chroma)));
    }
    if (planar) {
        words[rows[1] + block.x / 2u] = even_bytes(chroma);
        words[rows[2] + block.x / 2u] = even_bytes(chroma >> 8);
    } else {
        words[rows[1] + block.x] = chroma.y;
    }
}
