// What EffectChainFeature draws its built-in effects with. Unity skips it where URP is missing.
Shader "Hidden/Lookback/Effects"
{
    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Cull Off
        ZTest Always
        ZWrite Off

        Pass
        {
            Name "LookbackTexture"
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "LookbackFetch"
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #define LOOKBACK_FETCH
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "LookbackFetchMS"
            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #define LOOKBACK_FETCH_MS
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "LookbackMergeTexture"
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #define LOOKBACK_MERGE
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "LookbackMergeFetch"
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #define LOOKBACK_MERGE
            #define LOOKBACK_FETCH
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "LookbackMergeFetchMS"
            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex LookbackVertex
            #pragma fragment LookbackFragment
            #define LOOKBACK_MERGE
            #define LOOKBACK_FETCH_MS
            #include "BuiltInEffects.hlsl"
            ENDHLSL
        }
    }

    // A shader needs one that is always there.
    SubShader
    {
        Pass { ColorMask 0 ZWrite Off }
    }
}
