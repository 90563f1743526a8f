using System;
using System.Numerics;
using Airglyph.Wire;

namespace Airglyph.Pens
{
    /// <summary>The rows of the stroke under way, in buffers that are allocated once.</summary>
    internal sealed class StrokeCapture
    {
        /// <summary>44 seconds at 90 Hz. The ribbon of this many points always fits one mesh.</summary>
        public const int MaxPoints = 4000;

        private readonly TimedPoint[] points = new TimedPoint[MaxPoints];
        private readonly Vector2[] raw = new Vector2[MaxPoints];
        private readonly BoardPose[] controller = new BoardPose[MaxPoints];
        private readonly BoardPose[] head = new BoardPose[MaxPoints];
        private OneEuroFilter filter;
        private bool headKnown;

        /// <summary>Zero between strokes.</summary>
        public int Count { get; private set; }

        public PenKind Kind { get; private set; }

        public TimedPoint Last => points[Count - 1];

        public Vector2 LastRaw => raw[Count - 1];

        public void Add(Vector2 point, in PenReading reading, bool smooth)
        {
            double timeMs = reading.Seconds * 1000;
            Vector2 filtered = point;
            if (Count == 0)
            {
                Kind = reading.Kind;
                headKnown = true;
            }

            if (Count > 0 && smooth && Kind != PenKind.Mouse)
            {
                filtered = filter.Next(point, (float)(timeMs - Last.TimeMs) / 1000);
            }
            else
            {
                filter = new OneEuroFilter(point);
            }

            headKnown &= reading.Head.IsValid;
            points[Count] = new TimedPoint(filtered.X, filtered.Y, timeMs);
            raw[Count] = point;
            controller[Count] = new BoardPose(reading.Controller.Position, reading.Controller.Rotation);
            head[Count] = new BoardPose(reading.Head.Position, reading.Head.Rotation);
            Count++;
        }

        /// <summary>Ends the stroke where the pen really was, so that the filter's lag does not shorten it.</summary>
        public StrokeChange Finish(string id)
        {
            points[Count - 1] = new TimedPoint(LastRaw.X, LastRaw.Y, Last.TimeMs);
            bool posed = Kind != PenKind.Mouse;
            var stroke = new StrokeChange(id, Rows(points))
            {
                Pen = Kind,
                Raw = posed ? Rows(raw) : null,
                Controller = posed ? Rows(controller) : null,
                Head = headKnown ? Rows(head) : null,
            };
            Count = 0;
            return stroke;
        }

        private T[] Rows<T>(T[] buffer) => buffer.AsSpan(0, Count).ToArray();
    }
}
