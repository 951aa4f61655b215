vec4 lookback_effect()
{
    return vec4(lookback_pixel() / lookback_size(), lookback_uv());
}
