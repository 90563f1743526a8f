using Airglyph.Board;
using Airglyph.Pens;

namespace Airglyph.Controls
{
    /// <summary>Where the controls are, in board space. Only the keyboard ever covers ink.</summary>
    internal static class Layout
    {
        public static readonly Box Status = new Box(-Box.FrameWidth, -0.225f, BoardFrame.Width + (2 * Box.FrameWidth), 0.185f);
        public static readonly Box Menu = new Box(-0.42f, 0.22f, 0.38f, 1.06f);
        public static readonly Box Candidates = new Box(0.3f, BoardFrame.Height + 0.04f, 1.4f, 0.34f);
        public static readonly Box Keyboard = new Box(0.38f, 0.55f, 1.24f, 0.76f);

        public static readonly Box Everything =
            new Box(Menu.Left, Status.Top, Status.Right - Menu.Left, Candidates.Bottom - Status.Top);
    }
}
