using System;
using System.Collections.Generic;
using System.Linq;

namespace Airglyph.Wire.Tests
{
    internal static class Mutations
    {
        public static byte[] FromHex(string hex) =>
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        /// <summary>Seeded copies of <paramref name="whole"/>, each with up to three bytes changed.</summary>
        public static IEnumerable<byte[]> Corrupted(byte[] whole, int copies)
        {
            var random = new Random(whole.Length);
            for (int copy = 0; copy < copies; copy++)
            {
                byte[] bytes = whole.ToArray();
                for (int changes = random.Next(1, 4); changes > 0; changes--)
                    bytes[random.Next(bytes.Length)] = (byte)random.Next(256);
                yield return bytes;
            }
        }

        public static IEnumerable<byte[]> Truncated(byte[] whole) =>
            Enumerable.Range(0, whole.Length).Select(length => whole.Take(length).ToArray());
    }
}
