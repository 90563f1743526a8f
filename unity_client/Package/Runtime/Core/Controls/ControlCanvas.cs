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

        private const float SmallestText = 0.028f;
        private const float Padding = 0.012f;

        private readonly List<TextLabel> labels = new List<TextLabel>();
        private readonly List<Control> controls = new List<Control>();
        private readonly List<Box> panels = new List<Box>();
        private int hovered;

        public ControlCanvas(BoardMesh mesh) => Mesh = mesh;

        public BoardMesh Mesh { get; }

        public IReadOnlyList<TextLabel> Labels => labels;

        public IReadOnlyList<Control> Controls => controls;

        public int Version { get; private set; }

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

        public void Button(in Control control, string text, bool enabled = true)
        {
            Mesh.AddBox(control.Box, !enabled ? Paint.DisabledButton : Add(control) ? Paint.HoveredButton : Paint.Button);
            Text(control.Box, text, enabled ? Paint.Light : Paint.Muted);
        }

        /// <summary>One line in a box. Text that is too wide is set smaller, then cut short.</summary>
        public void Text(in Box box, string text, Rgba color, LabelAnchor anchor = LabelAnchor.Centre)
        {
            if (string.IsNullOrEmpty(text))
            {
                return;
            }

            float room = (box.Width - (2 * Padding)) / TextLabel.CharacterWidth;
            text = OneLine(text, (int)(room / SmallestText));
            float x = anchor == LabelAnchor.Left ? box.Left + Padding
                : anchor == LabelAnchor.Right ? box.Right - Padding
                : box.Centre.X;
            Vector3 position = BoardFrame.BoardToLocal(new Vector3(x, box.Centre.Y, Paint.Text.Z));
            labels.Add(new TextLabel(text, position, MathF.Min(TextSize, room / text.Length), color, anchor));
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

        /// <summary>An index into <see cref="Controls"/>, or -1.</summary>
        public int ControlAt(Vector2 point)
        {
            for (int index = 0; index < controls.Count; index++)
            {
                if (controls[index].Box.Contains(point))
                {
                    return index;
                }
            }

            return -1;
        }

        public bool TryFind(WhiteboardAction action, out Vector2 centre)
        {
            int index = controls.FindIndex(control => control.Action == action && action != WhiteboardAction.None);
            centre = index < 0 ? default : controls[index].Box.Centre;
            return index >= 0;
        }

        private static string OneLine(string text, int limit)
        {
            if (text.Length > limit)
            {
                int kept = limit - 3;
                text = text.Substring(0, char.IsHighSurrogate(text[kept - 1]) ? kept - 1 : kept) + "...";
            }

            return text.Replace('\n', ' ').Replace('\r', ' ').Replace('\t', ' ');
        }
    }
}
