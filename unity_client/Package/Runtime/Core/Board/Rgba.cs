namespace Airglyph.Board
{
    /// <summary>An sRGB colour, laid out as Unity's <c>Color32</c>. The core's colours are all opaque.</summary>
    public readonly struct Rgba
    {
        public Rgba(byte r, byte g, byte b, byte a = 255)
        {
            R = r;
            G = g;
            B = b;
            A = a;
        }

        public byte R { get; }

        public byte G { get; }

        public byte B { get; }

        public byte A { get; }
    }
}
