// A triangle's colour, in the terms of the host's target.

#ifdef VULKAN
layout(location = 0) flat in uint triangle;
#else
flat in uint triangle;
#endif
layout(location = 0) out vec4 color;

void main()
{
    color = shade(triangle, upright(gl_FragCoord.xy));
    uint transfer = cell(TILING_AND_TARGET).z;
    if (transfer == TRANSFER_ENCODED)
        return;
    float alpha = has(cell(triangle + PICTURE), VERBATIM) ? 1.0 : max(color.a, 1e-6);
    vec3 light = decode_srgb(min(color.rgb / alpha, 1.0)) * floats(SIZE_AND_WHITE).z;
    color.rgb = (transfer == TRANSFER_PQ ? encode_pq(bt709_to_bt2020(light)) : light) * alpha;
}
