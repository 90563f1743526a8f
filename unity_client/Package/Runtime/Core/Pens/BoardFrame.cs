using System;
using System.Numerics;

namespace Airglyph.Pens
{
    /// <summary>
    /// Where the board is: its transform's world position, rotation and scale. Three spaces meet here.
    /// World space is Unity's. Board-local space is that transform's: the origin is the middle of
    /// the surface, x is right, y is up and the writer is at z &lt; 0; meshes and labels are in it.
    /// Board space is the wire's: the same with the origin at the top-left corner and y down.
    /// </summary>
    public readonly struct BoardFrame
    {
        /// <summary>Board metres, before scaling.</summary>
        public const float Width = 2f;

        /// <summary>Board metres, before scaling.</summary>
        public const float Height = 1.5f;

        public BoardFrame(Vector3 position, Quaternion rotation, Vector3 scale)
        {
            Position = position;
            Rotation = Quaternion.Normalize(rotation);
            Scale = scale;
        }

        /// <summary>An unscaled board at the world's origin, seen by looking along +z.</summary>
        public static BoardFrame Identity => new BoardFrame(Vector3.Zero, Quaternion.Identity, Vector3.One);

        public Vector3 Position { get; }

        public Quaternion Rotation { get; }

        /// <summary>May differ between the axes.</summary>
        public Vector3 Scale { get; }

        /// <summary>False if a number is not finite or a scale is zero; nothing can be drawn then.</summary>
        public bool IsValid =>
            new RigidPose(Position, Rotation).IsValid
            && float.IsFinite(Scale.LengthSquared() + (Vector3.One / Scale).LengthSquared());

        /// <summary>Whether a point in board space is on the surface, edges included.</summary>
        public static bool Contains(Vector2 point) =>
            point.X >= 0 && point.X <= Width && point.Y >= 0 && point.Y <= Height;

        public static Vector3 BoardToLocal(Vector3 point) =>
            new Vector3(point.X - (Width / 2), (Height / 2) - point.Y, point.Z);

        public static Vector3 LocalToBoard(Vector3 point) =>
            new Vector3(point.X + (Width / 2), (Height / 2) - point.Y, point.Z);

        public Vector3 BoardToWorld(Vector3 point) =>
            Position + Vector3.Transform(BoardToLocal(point) * Scale, Rotation);

        public Vector3 WorldToBoard(Vector3 point) =>
            LocalToBoard(Vector3.Transform(point - Position, Quaternion.Conjugate(Rotation)) / Scale);

        /// <summary>A world direction as a unit vector in board space; NaN if it is zero.</summary>
        public Vector3 DirectionToBoard(Vector3 direction)
        {
            Vector3 local = Vector3.Transform(direction, Quaternion.Conjugate(Rotation)) / Scale;
            return Vector3.Normalize(new Vector3(local.X, -local.Y, local.Z));
        }

        /// <summary>A world pose in board space, still aiming at the same spot however the board is stretched.</summary>
        public RigidPose WorldToBoard(RigidPose pose)
        {
            Quaternion local = Quaternion.Conjugate(Rotation) * Quaternion.Normalize(pose.Rotation);
            var mirrored = new Quaternion(-local.X, local.Y, -local.Z, local.W);
            Vector3 from = Vector3.Transform(Vector3.UnitZ, mirrored);
            Vector3 to = DirectionToBoard(pose.Forward);
            var stretch = new Quaternion(Vector3.Cross(from, to), MathF.Max(1 + Vector3.Dot(from, to), 0));
            if (stretch.LengthSquared() < 1e-10f)
            {
                // A mirrored board has reversed the aim: any half turn across it will do.
                stretch = new Quaternion(Vector3.Transform(Vector3.UnitY, mirrored), 0);
            }

            return new RigidPose(WorldToBoard(pose.Position), Quaternion.Normalize(stretch * mirrored));
        }
    }
}
