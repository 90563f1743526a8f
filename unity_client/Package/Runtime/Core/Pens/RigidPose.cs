using System.Numerics;

namespace Airglyph.Pens
{
    /// <summary>A position and an orientation. The default value is no pose.</summary>
    public readonly struct RigidPose
    {
        public RigidPose(Vector3 position, Quaternion rotation)
        {
            Position = position;
            Rotation = rotation;
        }

        public Vector3 Position { get; }

        /// <summary>Need not be of unit length.</summary>
        public Quaternion Rotation { get; }

        /// <summary>False if a number is not finite or the rotation is zero.</summary>
        public bool IsValid =>
            float.IsFinite(Position.LengthSquared())
            && float.IsFinite(Rotation.LengthSquared())
            && Rotation.LengthSquared() > 1e-12f;

        /// <summary>The unit vector along the local +z.</summary>
        public Vector3 Forward => Vector3.Transform(Vector3.UnitZ, Quaternion.Normalize(Rotation));
    }
}
