using UnityEngine;
using UnityEngine.Rendering;

namespace Airglyph.Engine
{
    /// <summary>Materials on the package's vertex-colour shader. The caller destroys them.</summary>
    internal static class UnlitMaterial
    {
        public static Material Solid() => new Material(Resources.Load<Shader>("Airglyph/Unlit"));

        /// <summary>For text: blended after all solid things, and hidden behind nearer ones.</summary>
        public static Material Blended()
        {
            var material = Solid();
            material.SetFloat("_ZWrite", 0);
            material.renderQueue = (int)RenderQueue.Transparent;
            return material;
        }
    }
}
