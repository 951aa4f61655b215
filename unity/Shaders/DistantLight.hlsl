// The DistantLight components, for your own shaders. It needs no render pipeline.
#ifndef LOOKBACK_DISTANT_LIGHT_INCLUDED
#define LOOKBACK_DISTANT_LIGHT_INCLUDED

#define LOOKBACK_MAX_LIGHTS 4

// Two for each light: (unit direction towards it in world space, 1) and (colour x intensity, 1).
// No light is (0, 0, 1, 0) and zero. Until a light has been enabled, all of it is zero.
float4 _LookbackDistantLights[2 * LOOKBACK_MAX_LIGHTS];

bool LookbackHasDistantLight()
{
    return _LookbackDistantLights[0].w > 0.0;
}

// The light that falls on a surface with this unit normal, in world space.
float3 LookbackDistantLight(float3 normal)
{
    float3 light = float3(0.0, 0.0, 0.0);
    for (int i = 0; i < LOOKBACK_MAX_LIGHTS; i++)
        light += _LookbackDistantLights[2 * i + 1].rgb *
                 saturate(dot(normal, _LookbackDistantLights[2 * i].xyz));
    return light;
}

#endif
