// For a pass of an effect chain in URP. Include it, and then write
// `float4 LookbackEffect(LookbackPixel pixel)`, which gives the output's colour, with these:
//
//   LOOKBACK_INPUT(0);             outside any function: declares slot 0; likewise up to 7
//   LookbackInput0(pixel)          slot 0 at this pixel and sample
//   LookbackSample0(uv)            slot 0 anywhere, filtered; not in a pass that fetches
//   pixel.uv                       from (0, 0) at the bottom left
//   pixel.place                    this pixel's centre, in pixels from the top left
//   pixel.sampleIndex
//   _LookbackSize                  the output's width and height, and 1 over each
//
// The entry points are LookbackVertex and LookbackFragment. A shader has up to three passes:
//
//   Name                 Define first         Reads its inputs
//   "LookbackTexture"                         as textures
//   "LookbackFetch"      LOOKBACK_FETCH       from the framebuffer
//   "LookbackFetchMS"    LOOKBACK_FETCH_MS    from the framebuffer, for each sample; target 4.5
#ifndef LOOKBACK_EFFECT_INCLUDED
#define LOOKBACK_EFFECT_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

float4 _LookbackSize;

struct LookbackPixel
{
    float2 uv;
    float2 place;
    float2 positionCS;
    uint sampleIndex;
};

#if defined(LOOKBACK_FETCH_MS)
#define LOOKBACK_INPUT(slot) \
    FRAMEBUFFER_INPUT_FLOAT_MS(slot); \
    float4 LookbackInput##slot(LookbackPixel pixel) \
    { \
        return LOAD_FRAMEBUFFER_INPUT_MS(slot, pixel.sampleIndex, pixel.positionCS); \
    }
#elif defined(LOOKBACK_FETCH)
#define LOOKBACK_INPUT(slot) \
    FRAMEBUFFER_INPUT_FLOAT(slot); \
    float4 LookbackInput##slot(LookbackPixel pixel) \
    { \
        return LOAD_FRAMEBUFFER_INPUT(slot, pixel.positionCS); \
    }
#else
SAMPLER(lookback_linear_clamp_sampler);
#define LOOKBACK_INPUT(slot) \
    TEXTURE2D_X(_LookbackInput##slot); \
    float4 LookbackSample##slot(float2 uv) \
    { \
        return SAMPLE_TEXTURE2D_X_LOD(_LookbackInput##slot, lookback_linear_clamp_sampler, uv, 0); \
    } \
    float4 LookbackInput##slot(LookbackPixel pixel) \
    { \
        return LookbackSample##slot(pixel.uv); \
    }
#endif

float4 LookbackEffect(LookbackPixel pixel);

struct LookbackCorner
{
    uint index : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct LookbackVaryings
{
    float4 positionCS : SV_POSITION;
    float2 uv : TEXCOORD0;
    UNITY_VERTEX_OUTPUT_STEREO
};

LookbackVaryings LookbackVertex(LookbackCorner corner)
{
    LookbackVaryings varyings;
    UNITY_SETUP_INSTANCE_ID(corner);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(varyings);
    varyings.positionCS = GetFullScreenTriangleVertexPosition(corner.index);
    varyings.uv = GetFullScreenTriangleTexCoord(corner.index);
    return varyings;
}

#ifdef LOOKBACK_FETCH_MS
float4 LookbackFragment(LookbackVaryings varyings, uint sampleIndex : SV_SampleIndex) : SV_Target
{
#else
float4 LookbackFragment(LookbackVaryings varyings) : SV_Target
{
    uint sampleIndex = 0;
#endif
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(varyings);
    LookbackPixel pixel;
    pixel.uv = varyings.uv;
    // Shading by the sample moves the coordinates off the centre.
    pixel.place = floor(float2(varyings.uv.x, 1.0 - varyings.uv.y) * _LookbackSize.xy) + 0.5;
    pixel.positionCS = varyings.positionCS.xy;
    pixel.sampleIndex = sampleIndex;
    return LookbackEffect(pixel);
}

#endif
