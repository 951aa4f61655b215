// The colour of one clip pixel: fitted, filtered and made ready for an SDR display.
//
// The includer brings in color.glsl. It declares `source` (a linear, edge-clamped sampler2D, or a
// sampler2DMS if MULTISAMPLED is defined) and the constants SCALED and ENCODED, which remove
// unneeded work.

// Laid out as struct lb_picture, where the fields are explained.
struct Picture {
    ivec4 rectangle;
    vec2 origin;
    vec2 step;
    vec2 radius;
    vec2 source_size;
    uint transfer;
    float to_white;
    float peak;
    uint samples;
};

// Bounds the work for extreme reductions, which then skip source pixels.
const float MOST_PAIRS = 16.0;
// HDR is left as it is up to this share of paper white.
const float KNEE = 0.6;

#ifdef MULTISAMPLED

vec3 fetch(Picture picture, ivec2 pixel)
{
    pixel = clamp(pixel, ivec2(0), ivec2(picture.source_size) - 1);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < int(picture.samples); i++)
        sum += texelFetch(source, pixel, i).rgb;
    return sum / float(picture.samples);
}

vec3 interpolate(Picture picture, vec2 position)
{
    ivec2 pixel = ivec2(floor(position - 0.5));
    vec2 share = position - 0.5 - vec2(pixel);
    return mix(mix(fetch(picture, pixel), fetch(picture, pixel + ivec2(1, 0)), share.x),
               mix(fetch(picture, pixel + ivec2(0, 1)), fetch(picture, pixel + 1), share.x),
               share.y);
}

#else

vec3 fetch(Picture picture, ivec2 pixel)
{
    return texelFetch(source, pixel, 0).rgb;
}

vec3 interpolate(Picture picture, vec2 position)
{
    return textureLod(source, position / picture.source_size, 0.0).rgb;
}

#endif

// Two neighbouring taps as one interpolated read: its position and its weight. Reduction uses a
// smoothstep bell, and enlargement a tent.
vec2 tap_pair(float first, float centre, float radius)
{
    vec2 near = max(1.0 - abs(vec2(first, first + 1.0) - centre) / radius, 0.0);
    vec2 weights = radius > 1.0 ? near * near * (3.0 - 2.0 * near) : near;
    float total = weights.x + weights.y;
    return vec2(first + weights.y / max(total, 1e-9), total);
}

vec3 filtered(Picture picture, vec2 centre)
{
    vec2 first = floor(centre - picture.radius + 0.5) + 0.5;
    vec2 needed = ceil(picture.radius);
    vec2 stride = ceil(needed / MOST_PAIRS);
    ivec2 pairs = ivec2(ceil(needed / stride));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < pairs.y; y++) {
        vec2 row = tap_pair(first.y + 2.0 * stride.y * float(y), centre.y, picture.radius.y);
        for (int x = 0; x < pairs.x; x++) {
            vec2 column = tap_pair(first.x + 2.0 * stride.x * float(x), centre.x, picture.radius.x);
            sum += vec4(interpolate(picture, vec2(column.x, row.x)), 1.0) * (column.y * row.y);
        }
    }
    return sum.rgb / sum.a;
}

// Above the knee, an extended Reinhard curve on the brightest channel, which keeps the hue.
vec3 tone_map(vec3 light, float peak)
{
    float brightest = max(light.r, max(light.g, light.b));
    float over = (clamp(brightest, KNEE, peak) - KNEE) / (1.0 - KNEE);
    float most = (peak - KNEE) / (1.0 - KNEE);
    float mapped = KNEE + (1.0 - KNEE) * over * (1.0 + over / (most * most)) / (1.0 + over);
    return light * (mapped / max(brightest, KNEE));
}

vec3 for_display(Picture picture, vec3 color)
{
    // Floating-point targets hold whatever the game computed.
    color = clamp(mix(color, vec3(0.0), isnan(color)), 0.0, 65504.0);
    if (picture.transfer == TRANSFER_ENCODED)
        return min(color, 1.0);
    if (picture.transfer == TRANSFER_PQ)
        color = bt2020_to_bt709(decode_pq(color));
    if (picture.transfer != TRANSFER_LINEAR)
        color = tone_map(color * picture.to_white, picture.peak);
    return encode_srgb(min(color, 1.0));
}

vec3 clip_color(Picture picture, ivec2 pixel)
{
    // Pixels outside the picture read its edge and then become black, which needs no branch.
    ivec2 inside = clamp(pixel, picture.rectangle.xy, picture.rectangle.zw - 1);
    vec2 centre = picture.origin + (vec2(inside - picture.rectangle.xy) + 0.5) * picture.step;
#ifdef TILES
    bool scaled = abs(picture.step) != vec2(1.0);
#else
    bool scaled = SCALED;
#endif
    vec3 color = scaled ? filtered(picture, centre) : fetch(picture, ivec2(centre));
    color = ENCODED ? color : for_display(picture, color);
    return inside == pixel ? color : vec3(0.0);
}

// ITU-R BT.709, limited range, as shares of 255.
float luma_of(vec3 color)
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722) * (219.0 / 255.0)) + 16.0 / 255.0;
}

vec2 chroma_of(vec3 color)
{
    vec2 chroma = color * mat2x3(-0.114572, -0.385428, 0.5, 0.5, -0.454153, -0.045847);
    return chroma * (224.0 / 255.0) + 128.0 / 255.0;
}
