// Draws ink into the screenshot. It reads no camera state, so neither the render pipeline nor
// stereo rendering can change the picture. Colours pass through unconverted.
Shader "Hidden/Airglyph/Screenshot"
{
    SubShader
    {
        Pass
        {
            Cull Off
            ZWrite Off
            ZTest Always

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4x4 _AirglyphBoardToClip;

            struct Vertex
            {
                float4 position : POSITION;
                half4 color : COLOR;
            };

            struct Fragment
            {
                float4 position : SV_POSITION;
                half4 color : COLOR;
            };

            Fragment vert(Vertex v)
            {
                Fragment o;
                o.position = mul(_AirglyphBoardToClip, float4(v.position.xy, 0, 1));
                o.color = v.color;
                return o;
            }

            half4 frag(Fragment i) : SV_Target
            {
                return half4(i.color.rgb, 1);
            }
            ENDCG
        }
    }
}
