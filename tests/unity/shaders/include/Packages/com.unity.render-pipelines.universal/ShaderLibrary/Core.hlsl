// The names that the package takes from URP, with their parameters as in its Core.hlsl and in the core
// package's Common.hlsl. The functions only have the right types.
#include "Stereo.hlsl"

#define SAMPLER(name) SamplerState name
#define TEXTURE2D_X(name) Texture2D name
#define SAMPLE_TEXTURE2D_X_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)

// Unity's are subpass inputs on some platforms, and textures on the rest.
#ifdef HAS_SUBPASSES
#define FRAMEBUFFER_INPUT_FLOAT(i) [[vk::input_attachment_index(i)]] SubpassInput<float4> attachment##i
#define FRAMEBUFFER_INPUT_FLOAT_MS(i) [[vk::input_attachment_index(i)]] SubpassInputMS<float4> attachment##i
#define LOAD_FRAMEBUFFER_INPUT(i, at) attachment##i.SubpassLoad()
#define LOAD_FRAMEBUFFER_INPUT_MS(i, which, at) attachment##i.SubpassLoad(which)
#else
#define FRAMEBUFFER_INPUT_FLOAT(i) Texture2D<float4> attachment##i
#define FRAMEBUFFER_INPUT_FLOAT_MS(i) Texture2DMS<float4> attachment##i
#define LOAD_FRAMEBUFFER_INPUT(i, at) attachment##i.Load(int3(at.xy, 0))
#define LOAD_FRAMEBUFFER_INPUT_MS(i, which, at) attachment##i.Load(int2(at.xy), which)
#endif

float4 GetFullScreenTriangleVertexPosition(uint vertex) { return (float4)vertex; }
float2 GetFullScreenTriangleTexCoord(uint vertex) { return (float2)vertex; }
