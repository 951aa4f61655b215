vec4 lookback_effect()
{
    vec2 across = vec2(1.0 / lookback_size().x, 0.0);
    return (texture(lookback_texture0, lookback_uv() - across) + 2.0 * lookback_input1() +
            texture(lookback_texture0, lookback_uv() + across)) / 4.0;
}
