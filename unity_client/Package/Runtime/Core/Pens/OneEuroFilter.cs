using System;
using System.Numerics;

namespace Airglyph.Pens
{
    /// <summary>
    /// The One Euro filter (Casiez, Roussel and Vogel, CHI 2012): a low-pass filter whose cut-off rises
    /// with speed, so that a slow hand loses its tremor and a quick one keeps its corners. Both axes
    /// share one cut-off, so the result does not depend on a stroke's direction. Points are in metres.
    /// </summary>
    public struct OneEuroFilter
    {
        private const float RestingHertz = 1.5f;
        private const float HertzPerMetrePerSecond = 60f;
        private const float VelocityHertz = 2f;
        private const float UsualStep = 1f / 90;

        private Vector2 point;
        private Vector2 velocity;

        public OneEuroFilter(Vector2 start)
        {
            point = start;
            velocity = Vector2.Zero;
        }

        /// <summary>A step that is not positive counts as one 90 Hz frame.</summary>
        public Vector2 Next(Vector2 raw, float seconds)
        {
            float step = seconds > 1e-6f ? seconds : UsualStep;
            velocity = Vector2.Lerp(velocity, (raw - point) / step, Weight(VelocityHertz, step));
            float cutOff = RestingHertz + (HertzPerMetrePerSecond * velocity.Length());
            point = Vector2.Lerp(point, raw, Weight(cutOff, step));
            return point;
        }

        private static float Weight(float hertz, float step) => 1 / (1 + (1 / (2 * MathF.PI * hertz * step)));
    }
}
