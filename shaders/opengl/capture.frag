// The capture pass for contexts with no compute shaders. The target's pixels are the words of the
// surface, in order, so that reading it back gives the planes.

layout(location = 0) out vec4 bytes;

vec3 color_at(ivec2 pixel)
{
    pixel = min(pixel, last_pixel);
#ifdef OVERLAID
    return overlaid_color(picture, pixel);
#else
    return clip_color(picture, pixel);
#endif
}

// The mean of a block of pixels.
vec3 mean_color(ivec2 corner, int side)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < side * side; i++)
        sum += color_at(corner + ivec2(i & 1, i >> 1));
    return sum / float(side * side);
}

void main()
{
    unpack_constants();
    uint word = uint(gl_FragCoord.y) * words_across + uint(gl_FragCoord.x), at = 4u * word;
    bool planar = pitches[2] != 0u;
    int plane = at < offsets[1] ? 0 : planar && at >= offsets[2] ? 2 : 1;
    uint within = at - offsets[plane];
    ivec2 place = ivec2(within % pitches[plane], within / pitches[plane]);

    // Four samples of one plane, or two pairs of interleaved chroma.
    bool interleaved = plane == 1 && !planar;
    int side = plane == 0 ? 1 : 2, count = interleaved ? 2 : 4;
    ivec2 corner = place * ivec2(interleaved ? 1 : side, side);
    vec4 samples = vec4(0.0);
    for (int i = 0; i < count; i++) {
        vec3 color = mean_color(corner + ivec2(i * side, 0), side);
        vec2 chroma = chroma_of(color);
        float value = plane == 0 ? luma_of(color) : plane == 1 ? chroma.x : chroma.y;
        samples = interleaved ? vec4(samples.zw, chroma) : vec4(samples.yzw, value);
    }
    uvec4 stamp_bytes = uvec4(stamp.y) >> uvec4(0u, 8u, 16u, 24u) & 255u;
    bytes = word == stamp.x ? vec4(stamp_bytes) / 255.0 : samples;
}
