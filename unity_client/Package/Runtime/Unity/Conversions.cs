using Airglyph.Board;
using Airglyph.Pens;
using UnityEngine;
using Numerics = System.Numerics;

namespace Airglyph.Engine
{
    /// <summary>Between Unity's types and the core's. Both use Unity's axes, so the numbers do not change.</summary>
    public static class Conversions
    {
        public static Numerics.Vector2 ToCore(this Vector2 v) => new Numerics.Vector2(v.x, v.y);

        public static Numerics.Vector3 ToCore(this Vector3 v) => new Numerics.Vector3(v.x, v.y, v.z);

        public static Numerics.Quaternion ToCore(this Quaternion q) => new Numerics.Quaternion(q.x, q.y, q.z, q.w);

        public static RigidPose ToCore(this Pose pose) => new RigidPose(pose.position.ToCore(), pose.rotation.ToCore());

        public static Vector3 ToUnity(this Numerics.Vector3 v) => new Vector3(v.X, v.Y, v.Z);

        public static Quaternion ToUnity(this Numerics.Quaternion q) => new Quaternion(q.X, q.Y, q.Z, q.W);

        public static Color32 ToUnity(this Rgba color) => new Color32(color.R, color.G, color.B, color.A);
    }
}
