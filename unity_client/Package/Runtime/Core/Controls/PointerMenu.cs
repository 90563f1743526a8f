using Airglyph.Board;
using Airglyph.Pens;

namespace Airglyph.Controls
{
    /// <summary>The buttons left of the board. Each keeps its place, and is dimmed while it does not apply.</summary>
    internal static class PointerMenu
    {
        private const int Rows = 13;

        public static void Draw(ControlCanvas canvas, in ControlState state)
        {
            canvas.Panel(Layout.Menu);
            if (state.AskingToClear)
            {
                // Cancel is where Clear was, so that a double click clears nothing.
                canvas.Text(Row(3), "Clear the board", Paint.Warning);
                canvas.Text(Row(4), "for everyone?", Paint.Warning);
                Button(canvas, 5, WhiteboardAction.Clear, "Yes, clear it", state.Ready);
                Button(canvas, 7, WhiteboardAction.CancelClear, "Cancel", true);
                return;
            }

            bool ready = state.Ready;
            bool controller = state.Input == InputKind.Controller;
            Button(canvas, 0, WhiteboardAction.Confirm, state.Offering ? "Confirm" : "Recognise", ready && state.HasInk);
            Button(canvas, 1, WhiteboardAction.MoreCandidates, "More candidates", ready && state.Offering && state.Panel.Pages > 1);
            Button(canvas, 2, WhiteboardAction.KeepInk, "Keep my ink", ready && state.HasInk);
            Button(canvas, 3, WhiteboardAction.Teach, "Teach...", ready && state.HasInk);
            Button(canvas, 4, WhiteboardAction.Erase, "Erase my ink", ready && state.HasInk);
            Button(canvas, 5, WhiteboardAction.Undo, "Undo", ready && state.Panel.CanUndo);
            Button(canvas, 6, WhiteboardAction.Redo, "Redo", ready && state.Panel.CanRedo);
            Button(canvas, 7, WhiteboardAction.AskToClear, "Clear board...", ready);
            Button(canvas, 8, WhiteboardAction.ShowLessons, "Lessons...", ready);
            Button(canvas, 9, WhiteboardAction.SwitchPen, state.Pen == PenMode.Ray ? "Pen: ray (C1)" : "Pen: planar (C2)", controller);
            Button(canvas, 10, WhiteboardAction.SwitchHand, state.Hand == Hand.Right ? "Hand: right" : "Hand: left", controller);
            Button(canvas, 11, WhiteboardAction.Recentre, "Recentre", controller);
            Button(canvas, 12, WhiteboardAction.EditName, string.IsNullOrEmpty(state.Name) ? "Name..." : "Name: " + state.Name, true);
        }

        private static void Button(ControlCanvas canvas, int row, WhiteboardAction action, string text, bool enabled) =>
            canvas.Button(new Control(Row(row), action), text, enabled);

        private static Box Row(int row) => Layout.Cell(Layout.Menu, row, Rows);
    }
}
