// Vertex colours (sRGB), masked by a texture's alpha: the glyph atlas for text, white for all else.
// The pass has no LightMode tag, so the built-in pipeline and URP both draw it.
Shader "Airglyph/Unlit"
{
    Properties
    {
        _MainTex ("Mask", 2D) = "white" {}
        _ZWrite ("Write depth", Float) = 1
    }
    SubShader
    {
        // Just past the opaque queues: there, URP's depth priming hides whatever has no depth-only pass.
        Tags { "Queue" = "Geometry+501" "IgnoreProjector" = "True" }
        Pass
        {
            Cull Off
            ZWrite [_ZWrite]
            Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_instancing
            #include "UnityCG.cginc"

            sampler2D _MainTex;

            struct Vertex
            {
                float4 position : POSITION;
                half4 color : COLOR;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Fragment
            {
                float4 position : SV_POSITION;
                half4 color : COLOR;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Fragment vert(Vertex v)
            {
                Fragment o;
                UNITY_SETUP_INSTANCE_ID(v);
                UNITY_INITIALIZE_OUTPUT(Fragment, o);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
                o.position = UnityObjectToClipPos(v.position.xyz);
                o.color = v.color;
                #ifndef UNITY_COLORSPACE_GAMMA
                o.color.rgb = GammaToLinearSpace(v.color.rgb);
                #endif
                o.uv = v.uv;
                return o;
            }

            half4 frag(Fragment i) : SV_Target
            {
                return half4(i.color.rgb, i.color.a * tex2D(_MainTex, i.uv).a);
            }
            ENDCG
        }
    }
}
