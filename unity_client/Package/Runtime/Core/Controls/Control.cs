using Airglyph.Board;

namespace Airglyph.Controls
{
    /// <summary>Something to click: it has an action, a candidate's index or a key of the keyboard.</summary>
    internal readonly struct Control
    {
        public Control(Box box, WhiteboardAction action = WhiteboardAction.None, int candidate = -1, string key = null)
        {
            Box = box;
            Action = action;
            Candidate = candidate;
            Key = key;
        }

        public Box Box { get; }

        public WhiteboardAction Action { get; }

        public int Candidate { get; }

        public string Key { get; }
    }
}
