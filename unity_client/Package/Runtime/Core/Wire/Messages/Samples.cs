using System.Numerics;

namespace Airglyph.Wire
{
    /// <summary>Metres from the board's top-left corner, y down, and milliseconds from the client's start.</summary>
    public readonly struct TimedPoint
    {
        public TimedPoint(float x, float y, double timeMs)
        {
            X = x;
            Y = y;
            TimeMs = timeMs;
        }

        public float X { get; }
        public float Y { get; }
        public double TimeMs { get; }
    }

    /// <summary>A pose in right-handed board space: metres from the top-left corner, x right, y down, z into the board.</summary>
    public readonly struct BoardPose
    {
        public BoardPose(Vector3 position, Quaternion rotation)
        {
            Position = position;
            Rotation = rotation;
        }

        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
    }
}
