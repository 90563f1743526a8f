using System.Numerics;
using Airglyph.Board;

namespace Airglyph.Controls
{
    /// <summary>Which end of a label is at its position. It is always centred vertically.</summary>
    public enum LabelAnchor
    {
        Left,
        Centre,
        Right,
    }

    /// <summary>
    /// One line of text, lying in the board's plane and read from the front. It holds names and
    /// messages from other people: show it as plain text, with rich text off.
    /// </summary>
    public readonly struct TextLabel
    {
        /// <summary>The mean advance of a character, in ems, that the layout leaves room for.</summary>
        public const float CharacterWidth = 0.55f;

        internal TextLabel(string text, Vector3 position, float size, Rgba color, LabelAnchor anchor)
        {
            Text = text;
            Position = position;
            Size = size;
            Color = color;
            Anchor = anchor;
        }

        public string Text { get; }

        /// <summary>In board-local space.</summary>
        public Vector3 Position { get; }

        /// <summary>The font's em in board metres.</summary>
        public float Size { get; }

        public Rgba Color { get; }

        public LabelAnchor Anchor { get; }
    }
}
