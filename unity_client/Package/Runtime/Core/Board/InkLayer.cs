using System;
using System.Collections.Generic;
using System.Numerics;

namespace Airglyph.Board
{
    /// <summary>
    /// Finished lines, merged into a few meshes. Adding appends to one chunk; removing rebuilds only
    /// the chunks that held the lines, at the next <see cref="Rebuild"/>.
    /// </summary>
    internal sealed class InkLayer<TKey>
    {
        // A chunk is full at this size: small enough to rebuild within a frame, yet a board of
        // 2,000 strokes is some dozens of draw calls.
        private const int ChunkVertices = 6144;

        // Longer lines are cut into pieces, so that one line cannot swell a chunk.
        private const int PiecePoints = 256;

        private readonly Dictionary<TKey, List<Piece>> piecesOf = new Dictionary<TKey, List<Piece>>();
        private readonly List<Chunk> chunks = new List<Chunk>();
        private readonly MeshPool pool;
        private readonly string name;
        private bool visible;

        public InkLayer(MeshPool pool, string name)
        {
            this.pool = pool;
            this.name = name;
        }

        public int Count => piecesOf.Count;

        /// <summary>Adds lines, replacing any under the same key. Returns how many points they have.</summary>
        public int Put(TKey key, Vector2[][] lines, in Paint paint)
        {
            Remove(key);
            var pieces = new List<Piece>(lines.Length);
            int points = 0;
            foreach (Vector2[] line in lines)
            {
                points += line.Length;
                for (int start = 0; start == 0 || start < line.Length - 1; start += PiecePoints - 1)
                {
                    var part = new ArraySegment<Vector2>(line, start, Math.Min(PiecePoints, line.Length - start));
                    var piece = new Piece(part, paint, ChunkWithRoom());
                    piece.Chunk.Pieces.Add(piece);
                    piece.Draw();
                    pieces.Add(piece);
                }
            }

            piecesOf.Add(key, pieces);
            return points;
        }

        /// <summary>Returns how many vertices this adds to the work of the next <see cref="Rebuild"/>.</summary>
        public int Remove(TKey key)
        {
            int work = 0;
            if (piecesOf.Remove(key, out List<Piece> pieces))
            {
                foreach (Piece piece in pieces)
                {
                    work += piece.Chunk.Stale ? 0 : piece.Chunk.Mesh.VertexCount;
                    piece.Chunk.Pieces.Remove(piece);
                    piece.Chunk.Stale = true;
                }
            }

            return work;
        }

        public void Rebuild()
        {
            foreach (Chunk chunk in chunks)
            {
                if (chunk.Stale)
                {
                    chunk.Stale = false;
                    chunk.Mesh.Clear();
                    foreach (Piece piece in chunk.Pieces)
                    {
                        piece.Draw();
                    }
                }
            }
        }

        /// <summary>A layer is built out of sight until this is called.</summary>
        public void Show()
        {
            visible = true;
            foreach (Chunk chunk in chunks)
            {
                chunk.Mesh.Visible = true;
            }
        }

        /// <summary>Gives the meshes back. The layer is not used afterwards.</summary>
        public void Discard()
        {
            foreach (Chunk chunk in chunks)
            {
                pool.Return(chunk.Mesh);
            }
        }

        private Chunk ChunkWithRoom()
        {
            foreach (Chunk chunk in chunks)
            {
                if (chunk.Mesh.VertexCount < ChunkVertices)
                {
                    return chunk;
                }
            }

            var fresh = new Chunk(pool.Take(name, ChunkVertices + 1024));
            fresh.Mesh.Visible = visible;
            chunks.Add(fresh);
            return fresh;
        }

        private sealed class Chunk
        {
            public Chunk(BoardMesh mesh) => Mesh = mesh;

            public BoardMesh Mesh { get; }

            public List<Piece> Pieces { get; } = new List<Piece>();

            public bool Stale { get; set; }
        }

        private sealed class Piece
        {
            private readonly ArraySegment<Vector2> points;
            private readonly Paint paint;

            public Piece(ArraySegment<Vector2> points, Paint paint, Chunk chunk)
            {
                this.points = points;
                this.paint = paint;
                Chunk = chunk;
            }

            public Chunk Chunk { get; }

            public void Draw() => Ribbon.Draw(Chunk.Mesh, points, paint);
        }
    }
}
