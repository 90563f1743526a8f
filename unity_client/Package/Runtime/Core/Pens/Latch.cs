namespace Airglyph.Pens
{
    /// <summary>An analogue button with hysteresis, so that a finger resting at the threshold does not chatter.</summary>
    internal struct Latch
    {
        private const float PressAt = 0.5f;
        private const float ReleaseBelow = 0.3f;

        public bool Held { get; private set; }

        /// <summary>Whether the last update began the hold.</summary>
        public bool Pressed { get; private set; }

        /// <summary>NaN counts as released.</summary>
        public void Update(float level)
        {
            bool held = level >= (Held ? ReleaseBelow : PressAt);
            Pressed = held && !Held;
            Held = held;
        }
    }
}
