using System.Collections.Generic;
using Airglyph.Board;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Copies the core's meshes into Unity's. It allocates only for a mesh larger than any before.</summary>
    internal sealed class MeshCopier
    {
        private readonly List<Vector3> vertices = new List<Vector3>(4096);
        private readonly List<Color32> colors = new List<Color32>(4096);

        public void Copy(BoardMesh source, Mesh target)
        {
            vertices.Clear();
            colors.Clear();
            for (var i = 0; i < source.VertexCount; i++)
            {
                vertices.Add(source.Vertices[i].ToUnity());
                colors.Add(source.Colors[i].ToUnity());
            }

            target.Clear();
            target.SetVertices(vertices);
            target.SetColors(colors);
            target.SetTriangles(source.Indices, 0, source.IndexCount, 0);
        }
    }
}
