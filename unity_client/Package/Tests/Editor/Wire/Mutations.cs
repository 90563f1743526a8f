using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Airglyph.Wire.Tests
{
    /// <summary>Seeded damage to bytes: blind, or to one value of a message so that the rest still reads.</summary>
    internal static class Mutations
    {
        private static readonly long[] Wholes = { 0, 1, -1, 5, 255, 65_536, int.MaxValue, int.MinValue, uint.MaxValue, long.MaxValue, long.MinValue };
        private static readonly double[] Reals = { 0, -1, 1e-40, 1e9, -1e19, 3e38, 1e308, double.NaN, double.PositiveInfinity, double.NegativeInfinity };
        private static readonly string[] Words =
        {
            "", " ", "me", "0", "-1", "65536", "\0", "\t", "\r\n", "\u0085", "\u00a0", "\u0663", "\u0130", "\u2028", "\u3002", "\ufeff", "\U0001F600",
            "%", "%00", "%20", "#", "&", "=", ":", "/", "\\", "@", "[", "]", ".", "{0}", "xn--", new string('W', 300), new string('\n', 300),
        };

        public static byte[] FromHex(string hex) =>
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        public static T Pick<T>(this Random random, IReadOnlyList<T> choices) => choices[random.Next(choices.Count)];

        public static IEnumerable<byte[]> Truncated(byte[] whole) =>
            Enumerable.Range(0, whole.Length).Select(length => whole.Take(length).ToArray());

        /// <summary>A copy in which up to three stretches are changed, dropped, repeated or put in.</summary>
        public static byte[] Damaged(byte[] whole, Random random)
        {
            var bytes = new List<byte>(whole);
            for (int changes = random.Next(1, 4); changes > 0; changes--)
            {
                int start = random.Next(bytes.Count + 1), length = Math.Min(1 << random.Next(6), bytes.Count - start);
                (int dropped, IEnumerable<byte> added) = random.Next(6) switch
                {
                    0 => (length, Array.Empty<byte>()),
                    1 => (0, Enumerable.Repeat(bytes.GetRange(start, length), random.Next(20) == 0 ? 300 : 1).SelectMany(part => part)),
                    2 => (4, BitConverter.GetBytes((int)random.Pick(Wholes)).Reverse()),
                    3 => (random.Next(2), Encoding.UTF8.GetBytes(random.Pick(Words))),
                    _ => (1, new[] { (byte)random.Next(256) }),
                };
                bytes.RemoveRange(start, Math.Min(dropped, bytes.Count - start));
                bytes.InsertRange(start, added);
            }
            return bytes.ToArray();
        }

        /// <summary>A copy of a MessagePack value in which about two values are odd ones, mostly of the same kind.</summary>
        public static byte[] WithOddValues(byte[] message, Random random)
        {
            var writer = new MessagePackWriter();
            int rarity = 1 + message.Length / 24;
            void Copy(MessagePackValue? given)
            {
                bool odd = random.Next(rarity) == 0;
                MessagePackValue value = given ?? default;
                switch (odd && random.Next(8) == 0 ? MessagePackKind.Nil : value.Kind)
                {
                    case MessagePackKind.Map:
                        MessagePackMap map = value.AsMap();
                        writer.MapHeader(map.Keys.Count);
                        foreach (string key in map.Keys)
                        {
                            writer.Write(key);
                            Copy(map.Find(key));
                        }
                        break;
                    case MessagePackKind.Array:
                        MessagePackValue[] items = value.AsArray(item => item);
                        bool lengthen = odd && items.Length > 0 && writer.ToArray().Length < 2 * message.Length;
                        int count = lengthen ? random.Pick(new[] { 0, 0, 1, 1, 2, 7, 7, 60 }) : items.Length;
                        writer.ArrayHeader(count);
                        for (int index = 0; index < count; index++)
                            Copy(items[index % items.Length]);
                        break;
                    default:
                        _ = value.Kind switch
                        {
                            _ when odd && random.Next(8) == 0 => writer.Write(random.Pick(Wholes)),
                            MessagePackKind.Bool => writer.Write(value.AsBool() != odd),
                            MessagePackKind.Whole => writer.Write(odd ? random.Pick(Wholes) : value.AsLong()),
                            MessagePackKind.Real => writer.Write(odd ? random.Pick(Reals) : value.AsDouble()),
                            MessagePackKind.Text => writer.Write(odd ? random.Pick(Words) : value.AsString()),
                            MessagePackKind.Binary => writer.Write(value.AsBytes()),
                            _ => writer.Nil(),
                        };
                        break;
                }
            }

            Copy(MessagePackValue.Parse(message));
            return writer.ToArray();
        }
    }
}
