vec4 lookback_effect()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    int height = textureSize(lookback_texture0).y;
    return texelFetch(lookback_texture0, ivec2(at.x, at.y % height), at.y / height);
}
