vec4 lookback_effect()
{
    int below = lookback_sample() * int(lookback_size().y);
    return texelFetch(lookback_texture0, ivec2(gl_FragCoord.xy) + ivec2(0, below), 0);
}
