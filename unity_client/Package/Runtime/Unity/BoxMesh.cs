using System.Collections.Generic;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Joins boxes into one mesh. Shading is baked into the colours, so the scene needs no light.</summary>
    internal sealed class BoxMesh
    {
        private readonly List<Vector3> vertices = new List<Vector3>();
        private readonly List<Color32> colors = new List<Color32>();
        private readonly List<int> triangles = new List<int>();

        public BoxMesh Add(Vector3 centre, Vector3 size, Color32 color)
        {
            var x = new Vector3(size.x / 2, 0, 0);
            var y = new Vector3(0, size.y / 2, 0);
            var z = new Vector3(0, 0, size.z / 2);
            for (var side = -1; side <= 1; side += 2)
            {
                AddFace(centre + (y * side), z, x, color);
                AddFace(centre + (z * side), x, y, Darkened(color, 0.1f));
                AddFace(centre + (x * side), y, z, Darkened(color, 0.2f));
            }

            return this;
        }

        public Mesh Build()
        {
            var mesh = new Mesh();
            mesh.SetVertices(vertices);
            mesh.SetColors(colors);
            mesh.SetTriangles(triangles, 0, true);
            return mesh;
        }

        private static Color32 Darkened(Color32 color, float share) => Color32.Lerp(color, new Color32(0, 0, 0, 255), share);

        // The shader draws both sides, so winding does not matter.
        private void AddFace(Vector3 centre, Vector3 u, Vector3 v, Color32 color)
        {
            var first = vertices.Count;
            vertices.AddRange(new[] { centre - u - v, centre + u - v, centre + u + v, centre - u + v });
            colors.AddRange(new[] { color, color, color, color });
            triangles.AddRange(new[] { first, first + 1, first + 2, first, first + 2, first + 3 });
        }
    }
}
