namespace Airglyph.Controls
{
    /// <summary>The haptic pulses that stand in for touching the board and its buttons.</summary>
    internal static class Ticks
    {
        public static readonly HapticPulse Hover = new HapticPulse(0.12f, 0.008f);
        public static readonly HapticPulse PenUp = new HapticPulse(0.25f, 0.01f);
        public static readonly HapticPulse Click = new HapticPulse(0.4f, 0.015f);
        public static readonly HapticPulse PenDown = new HapticPulse(0.5f, 0.015f);
        public static readonly HapticPulse Symbol = new HapticPulse(0.7f, 0.04f);
        public static readonly HapticPulse Refusal = new HapticPulse(0.9f, 0.12f);
    }
}
