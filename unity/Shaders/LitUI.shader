// For an Image or a RawImage, in any render pipeline. Masks work as with Unity's own UI shader.
Shader "Lookback/Lit UI"
{
    Properties
    {
        [PerRendererData] _MainTex ("Sprite", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        [Normal] [NoScaleOffset] _NormalMap ("Normal map", 2D) = "bump" {}
        _Ambient ("Ambient", Range(0, 1)) = 0.25

        // A Mask sets these, by these names.
        [HideInInspector] _Stencil ("Stencil", Float) = 0
        [HideInInspector] _StencilComp ("Stencil comparison", Float) = 8
        [HideInInspector] _StencilOp ("Stencil operation", Float) = 0
        [HideInInspector] _StencilReadMask ("Stencil read mask", Float) = 255
        [HideInInspector] _StencilWriteMask ("Stencil write mask", Float) = 255
        [HideInInspector] _ColorMask ("Colour mask", Float) = 15
    }

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ColorMask [_ColorMask]
        Cull Off
        ZTest [unity_GUIZTestMode]
        ZWrite Off
        Stencil
        {
            Ref [_Stencil]
            Comp [_StencilComp]
            Pass [_StencilOp]
            ReadMask [_StencilReadMask]
            WriteMask [_StencilWriteMask]
        }

        Pass
        {
            CGPROGRAM
            #pragma target 3.0
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_local __ UNITY_UI_CLIP_RECT
            #pragma multi_compile_local __ UNITY_UI_ALPHACLIP
            #include "UnityCG.cginc"
            #include "UnityUI.cginc"
            #include "DistantLight.hlsl"

            sampler2D _MainTex;
            sampler2D _NormalMap;
            float4 _Color;
            float4 _TextureSampleAdd;
            float4 _ClipRect;
            float _Ambient;
            int _UIVertexColorAlwaysGammaSpace;

            struct Corner
            {
                float4 position : POSITION;
                float4 color : COLOR;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Pixel
            {
                float4 position : SV_POSITION;
                float4 color : COLOR;
                float4 uvAndCanvas : TEXCOORD0;
                float3 world : TEXCOORD1;
                float3 facing : TEXCOORD2;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Pixel Vertex(Corner corner)
            {
                Pixel pixel;
                UNITY_SETUP_INSTANCE_ID(corner);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(pixel);
                pixel.position = UnityObjectToClipPos(corner.position.xyz);
                pixel.color = corner.color;
                if (_UIVertexColorAlwaysGammaSpace != 0 && !IsGammaSpace())
                    pixel.color.rgb = GammaToLinearSpace(pixel.color.rgb);
                pixel.color *= _Color;
                pixel.uvAndCanvas = float4(corner.uv, corner.position.xy);
                pixel.world = mul(unity_ObjectToWorld, corner.position).xyz;
                pixel.facing = UnityObjectToWorldNormal(float3(0.0, 0.0, -1.0));
                return pixel;
            }

            float3 Unit(float3 direction)
            {
                return direction * rsqrt(max(dot(direction, direction), 1e-30));
            }

            // A canvas gives no tangents by default, so the map's axes come from how the texture
            // coordinates change across the screen.
            float3 NormalAt(Pixel pixel)
            {
                float2 uv = pixel.uvAndCanvas.xy;
                float2 uvX = ddx(uv), uvY = ddy(uv);
                float3 worldX = ddx(pixel.world), worldY = ddy(pixel.world);
                float turn = sign(uvX.x * uvY.y - uvY.x * uvX.y);
                float3 right = Unit(worldX * uvY.y - worldY * uvX.y) * turn;
                float3 up = Unit(worldY * uvX.x - worldX * uvY.x) * turn;
                float3 mapped = UnpackNormal(tex2D(_NormalMap, uv));
                return Unit(right * mapped.x + up * mapped.y + Unit(pixel.facing) * mapped.z);
            }

            float4 Fragment(Pixel pixel) : SV_Target
            {
                float4 color = (tex2D(_MainTex, pixel.uvAndCanvas.xy) + _TextureSampleAdd) * pixel.color;
                float3 light = _Ambient + LookbackDistantLight(NormalAt(pixel));
                // Unlit with no light, so that a build without Lookback does not go dark.
                if (LookbackHasDistantLight())
                    color.rgb *= light;
                #ifdef UNITY_UI_CLIP_RECT
                color.a *= UnityGet2DClipping(pixel.uvAndCanvas.zw, _ClipRect);
                #endif
                #ifdef UNITY_UI_ALPHACLIP
                clip(color.a - 1.0 / 1024.0);
                #endif
                return float4(color.rgb * color.a, color.a);
            }
            ENDCG
        }
    }
}
