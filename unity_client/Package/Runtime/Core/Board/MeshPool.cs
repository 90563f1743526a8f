using System.Collections.Generic;

namespace Airglyph.Board
{
    /// <summary>Every mesh that a host shows. Meshes are reused and never removed, so a host keeps one object for each.</summary>
    internal sealed class MeshPool
    {
        private readonly List<BoardMesh> all = new List<BoardMesh>();
        private readonly List<BoardMesh> idle = new List<BoardMesh>();

        public IReadOnlyList<BoardMesh> All => all;

        /// <summary>An empty, visible mesh with room for at least <paramref name="capacity"/> vertices.</summary>
        public BoardMesh Take(string name, int capacity = 256)
        {
            for (int index = idle.Count - 1; index >= 0; index--)
            {
                BoardMesh mesh = idle[index];
                if (mesh.Name == name)
                {
                    idle.RemoveAt(index);
                    mesh.Visible = true;
                    return mesh;
                }
            }

            all.Add(new BoardMesh(name, capacity));
            return all[all.Count - 1];
        }

        public void Return(BoardMesh mesh)
        {
            mesh.Clear();
            mesh.Visible = false;
            idle.Add(mesh);
        }
    }
}
