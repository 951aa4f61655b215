// The built-in effects, for every back end. effect_chain.c packs the values, and makes a
// colour matrix of a tint and of a fade.

vec4 lookback_effect()
{
    vec4 first = lookback_input0();
#ifdef TWO_INPUTS
    vec4 second = lookback_input1();
    float share = lookback_value(1).x;
    vec4 changed = share == 1.0 ? second : mix(first, second, share);
#else
    mat4 rows = mat4(lookback_value(1), lookback_value(2), lookback_value(3), lookback_value(4));
    vec4 changed = first * rows + lookback_value(5);
#endif
    vec4 region = lookback_value(0) * lookback_size().xyxy;
    vec2 pixel = lookback_pixel();
    bool inside = all(greaterThanEqual(pixel, region.xy)) && all(lessThan(pixel, region.zw));
    return inside ? changed : first;
}
