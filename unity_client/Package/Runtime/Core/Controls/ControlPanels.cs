using Airglyph.Board;

namespace Airglyph.Controls
{
    /// <summary>The status line, menu, candidate panel and keyboard, drawn again only when what they show changes.</summary>
    internal sealed class ControlPanels
    {
        private ControlState drawn;

        public ControlPanels(BoardMesh mesh) => Canvas = new ControlCanvas(mesh);

        public ControlCanvas Canvas { get; }

        public PointerKeyboard Keyboard { get; } = new PointerKeyboard();

        public void Show(in ControlState state)
        {
            if (state.SameAs(drawn))
            {
                return;
            }

            drawn = state;
            Canvas.Begin(state.Hover);
            StatusLine.Draw(Canvas, state);
            if (state.Typing)
            {
                Keyboard.Draw(Canvas);
                return;
            }

            PointerMenu.Draw(Canvas, state);
            if (state.Offering)
            {
                CandidatePanel.Draw(Canvas, state.Panel);
            }
        }
    }
}
