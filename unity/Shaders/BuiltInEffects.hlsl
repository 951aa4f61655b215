// The built-in effects. EffectValues.cs packs the values, and makes a colour matrix of a tint and
// of a fade.
#include "Effect.hlsl"

// The region, and then a merge's share, or a matrix's four rows and its offsets.
float4 _LookbackValues[6];

LOOKBACK_INPUT(0);
#ifdef LOOKBACK_MERGE
LOOKBACK_INPUT(1);
#endif

float4 LookbackEffect(LookbackPixel pixel)
{
    float4 first = LookbackInput0(pixel);
#ifdef LOOKBACK_MERGE
    float4 second = LookbackInput1(pixel);
    float share = _LookbackValues[1].x;
    float4 changed = share == 1.0 ? second : lerp(first, second, share);
#else
    float4 changed = float4(dot(first, _LookbackValues[1]), dot(first, _LookbackValues[2]),
                            dot(first, _LookbackValues[3]), dot(first, _LookbackValues[4])) +
                     _LookbackValues[5];
#endif
    float4 region = _LookbackValues[0] * _LookbackSize.xyxy;
    bool inside = all(pixel.place >= region.xy) && all(pixel.place < region.zw);
    return inside ? changed : first;
}
