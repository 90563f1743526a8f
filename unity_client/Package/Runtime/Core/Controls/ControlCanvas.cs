using System;
using System.Collections.Generic;
using System.Numerics;
using Airglyph.Board;
using Airglyph.Pens;

namespace Airglyph.Controls
{
    /// <summary>What the panels draw on. It remembers where their controls are, so what is seen is what is clicked.</summary>
    internal sealed class ControlCanvas
    {
        public const float TextSize = 0.044f;

        private const string Ellipsis = "...";
        private const float SmallestText = 0.028f;
        private const float Padding = 0.012f;

        // Past the middle of any gap between controls, and short of a dimmed neighbour.
        private const float Reach = 0.011f;

        private readonly List<TextLabel> labels = new List<TextLabel>();
        private readonly List<Control> controls = new List<Control>();
        private readonly List<Box> panels = new List<Box>();
        private int hovered;

        public ControlCanvas(BoardMesh mesh) => Mesh = mesh;

        public BoardMesh Mesh { get; }

        public IReadOnlyList<TextLabel> Labels => labels;

        public IReadOnlyList<Control> Controls => controls;

        public int Version { get; private set; }

        /// <summary>How many characters of this size fit across a box.</summary>
        public static int Columns(in Box box, float size) => (int)(Room(box) / size);

        /// <summary>Starts afresh; the control that is added at index <paramref name="hover"/> is lit.</summary>
        public void Begin(int hover)
        {
            hovered = hover;
            labels.Clear();
            controls.Clear();
            panels.Clear();
            Mesh.Clear();
            Version++;
        }

        /// <summary>A backing that takes the pointer, so that a near miss of its controls draws nothing.</summary>
        public void Panel(in Box box)
        {
            panels.Add(box);
            Mesh.AddBox(box, Paint.Backing);
        }

        /// <summary>Makes an area clickable, and returns whether the pointer is on it.</summary>
        public bool Add(in Control control)
        {
            controls.Add(control);
            return controls.Count - 1 == hovered;
        }

        /// <summary>A <paramref name="lit"/> button is the choice in force.</summary>
        public void Button(in Control control, string text, bool enabled = true, bool lit = false)
        {
            bool hover = enabled && Add(control);
            Mesh.AddBox(control.Box, !enabled ? Paint.DisabledButton : lit ? Paint.LitButton : hover ? Paint.HoveredButton : Paint.Button);
            Text(control.Box, text, !enabled ? Paint.Muted : lit ? Paint.Dark : Paint.Light);
        }

        /// <summary>One line in a box. Text that is too wide is set smaller, then cut short. A box too narrow for that stays empty.</summary>
        public void Text(in Box box, string text, Rgba color, LabelAnchor anchor = LabelAnchor.Centre, float size = TextSize)
        {
            int limit = Columns(box, SmallestText);
            if (string.IsNullOrEmpty(text) || (text.Length > limit && limit <= Ellipsis.Length))
            {
                return;
            }

            text = OneLine(text, limit);
            Label(box, text, MathF.Min(size, Room(box) / text.Length), color, anchor);
        }

        /// <summary>Centred text of a fixed size, on a second line if it needs one, and then cut short.</summary>
        public void WrappedText(in Box box, string text, float size, Rgba color)
        {
            int limit = Columns(box, size);
            text = OneLine(text, int.MaxValue).Trim();
            if (text.Length <= limit)
            {
                Label(box, text, size, color, LabelAnchor.Centre);
                return;
            }

            int end = Math.Max(text.LastIndexOf(' ', limit), text.LastIndexOf('-', limit - 1) + 1);
            end = end > 0 ? end : WholeCharacters(text, limit);
            float half = box.Height / 2;
            Label(new Box(box.Left, box.Top, box.Width, half), text.Substring(0, end), size, color, LabelAnchor.Centre);
            Label(new Box(box.Left, box.Top + half, box.Width, half), OneLine(text.Substring(end).TrimStart(), limit), size, color, LabelAnchor.Centre);
        }

        /// <summary>Lines that fit already, from the top of a box that has room for <paramref name="rows"/> of them.</summary>
        public void Lines(in Box box, IReadOnlyList<string> lines, int rows, float size, Rgba color, LabelAnchor anchor = LabelAnchor.Left)
        {
            float height = box.Height / rows;
            for (int row = 0; row < lines.Count; row++)
            {
                Label(new Box(box.Left, box.Top + (row * height), box.Width, height), lines[row], size, color, anchor);
            }
        }

        public bool Covers(in PenAim aim)
        {
            foreach (Box panel in panels)
            {
                if (aim.MeetsPlane && panel.Contains(aim.Point))
                {
                    return true;
                }
            }

            return false;
        }

        /// <summary>An index into <see cref="Controls"/>, or -1. In the gap between two, it is the nearer.</summary>
        public int ControlAt(Vector2 point)
        {
            (int nearest, float least) = (-1, Reach);
            for (int index = 0; index < controls.Count; index++)
            {
                float distance = controls[index].Box.DistanceTo(point);
                (nearest, least) = distance < least ? (index, distance) : (nearest, least);
            }

            return nearest;
        }

        public bool TryFind(WhiteboardAction action, out Vector2 centre)
        {
            int index = controls.FindIndex(control => control.Action == action && action != WhiteboardAction.None);
            centre = index < 0 ? default : controls[index].Box.Centre;
            return index >= 0;
        }

        /// <summary>The characters that fit across a box, times their size.</summary>
        private static float Room(in Box box) => (box.Width - (2 * Padding)) / TextLabel.CharacterWidth;

        private static int WholeCharacters(string text, int length) => char.IsHighSurrogate(text[length - 1]) ? length - 1 : length;

        private static string OneLine(string text, int limit)
        {
            if (text.Length > limit)
            {
                text = text.Substring(0, WholeCharacters(text, limit - Ellipsis.Length)) + Ellipsis;
            }

            return text.Replace('\n', ' ').Replace('\r', ' ').Replace('\t', ' ');
        }

        private void Label(in Box box, string text, float size, Rgba color, LabelAnchor anchor)
        {
            float x = anchor == LabelAnchor.Left ? box.Left + Padding
                : anchor == LabelAnchor.Right ? box.Right - Padding
                : box.Centre.X;
            Vector3 position = BoardFrame.BoardToLocal(new Vector3(x, box.Centre.Y, Paint.Text.Z));
            labels.Add(new TextLabel(text, position, size, color, anchor));
        }
    }
}
