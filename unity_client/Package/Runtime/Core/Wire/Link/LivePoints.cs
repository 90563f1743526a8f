using System.Collections.Generic;
using System.Threading;

namespace Airglyph.Wire
{
    /// <summary>Passes points from one thread to one other with no lock. When it is full, new points are dropped.</summary>
    internal sealed class LivePoints
    {
        private const int Capacity = 1024;

        private readonly (string Stroke, int Index, TimedPoint Point)[] ring = new (string, int, TimedPoint)[Capacity];
        private int added;
        private int taken;

        public void Add(string stroke, int index, TimedPoint point)
        {
            if (added - Volatile.Read(ref taken) == Capacity)
                return;
            ring[added & (Capacity - 1)] = (stroke, index, point);
            Volatile.Write(ref added, added + 1);
        }

        /// <summary>The next unbroken run of one stroke's points as a message, or null if none wait.</summary>
        public byte[] TakeMessage()
        {
            int waiting = Volatile.Read(ref added) - taken;
            if (waiting == 0)
                return null;
            (string stroke, int start, _) = ring[taken & (Capacity - 1)];
            var points = new List<TimedPoint>();
            while (points.Count < waiting)
            {
                (string owner, int index, TimedPoint point) = ring[(taken + points.Count) & (Capacity - 1)];
                if (owner != stroke || index != start + points.Count)
                    break;
                points.Add(point);
            }
            Volatile.Write(ref taken, taken + points.Count);
            return MessageEncoder.EncodeLive(stroke, start, points);
        }

        public void Clear() => Volatile.Write(ref taken, Volatile.Read(ref added));
    }
}
