// The names that the package takes from Unity's file of this name. The functions only have the right types.
#include "Stereo.hlsl"

// glslang does not read the combined samplers of Direct3D 9.
SamplerState combined;
#define sampler2D Texture2D
#define tex2D(name, uv) name.Sample(combined, uv)

float4x4 unity_ObjectToWorld;

float4 UnityObjectToClipPos(float3 position) { return float4(position, 1.0); }
float3 UnityObjectToWorldNormal(float3 normal) { return normal; }
float3 UnpackNormal(float4 texel) { return texel.xyz; }
float3 GammaToLinearSpace(float3 color) { return color; }
bool IsGammaSpace() { return false; }
