using System;
using System.Text;

namespace Airglyph.Wire
{
    /// <summary>Writes MessagePack with the shortest headers and integers. A header is followed by its items.</summary>
    public sealed class MessagePackWriter
    {
        private byte[] buffer = new byte[256];
        private int length;

        public byte[] ToArray() => buffer.AsSpan(0, length).ToArray();

        public MessagePackWriter Nil() => Tagged(0xc0, 0, 0);

        public MessagePackWriter Write(bool value) => Tagged(value ? 0xc3 : 0xc2, 0, 0);

        public MessagePackWriter Write(float value) => Tagged(0xca, BitConverter.SingleToInt32Bits(value), 4);

        public MessagePackWriter Write(double value) => Tagged(0xcb, BitConverter.DoubleToInt64Bits(value), 8);

        public MessagePackWriter Write(long value) => value switch
        {
            < int.MinValue => Tagged(0xd3, value, 8),
            < short.MinValue => Tagged(0xd2, value, 4),
            < sbyte.MinValue => Tagged(0xd1, value, 2),
            < -32 => Tagged(0xd0, value, 1),
            <= sbyte.MaxValue => Tagged((int)value, 0, 0),
            <= byte.MaxValue => Tagged(0xcc, value, 1),
            <= ushort.MaxValue => Tagged(0xcd, value, 2),
            <= uint.MaxValue => Tagged(0xce, value, 4),
            _ => Tagged(0xcf, value, 8),
        };

        public MessagePackWriter Write(string value)
        {
            int size = Encoding.UTF8.GetByteCount(value);
            if (size < 32)
                Tagged(0xa0 | size, 0, 0);
            else
                BytesHeader(0xd9, size);
            Encoding.UTF8.GetBytes(value.AsSpan(), Take(size));
            return this;
        }

        public MessagePackWriter Write(byte[] value)
        {
            BytesHeader(0xc4, value.Length);
            value.CopyTo(Take(value.Length));
            return this;
        }

        public MessagePackWriter ArrayHeader(int items) => items < 16 ? Tagged(0x90 | items, 0, 0) : WideHeader(0xdc, items);

        public MessagePackWriter MapHeader(int entries) => entries < 16 ? Tagged(0x80 | entries, 0, 0) : WideHeader(0xde, entries);

        private MessagePackWriter BytesHeader(int tag8, int size) =>
            size <= byte.MaxValue ? Tagged(tag8, size, 1) : WideHeader(tag8 + 1, size);

        private MessagePackWriter WideHeader(int tag16, int size) =>
            size <= ushort.MaxValue ? Tagged(tag16, size, 2) : Tagged(tag16 + 1, size, 4);

        private MessagePackWriter Tagged(int tag, long value, int width)
        {
            Span<byte> target = Take(1 + width);
            target[0] = (byte)tag;
            for (int i = width; i > 0; i--, value >>= 8)
                target[i] = (byte)value;
            return this;
        }

        private Span<byte> Take(int size)
        {
            if (size > buffer.Length - length)
                Array.Resize(ref buffer, Math.Max(2 * buffer.Length, length + size));
            length += size;
            return buffer.AsSpan(length - size, size);
        }
    }
}
