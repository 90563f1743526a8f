using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Airglyph.Wire
{
    public enum MessagePackKind { Nil, Bool, Whole, Real, Text, Binary, Array, Map }

    /// <summary>
    /// A view of one value in a message that was checked from end to end, so a length that the bytes do not back
    /// is never allocated. Every fault, a value of the wrong kind included, is an <see cref="InvalidDataException"/>.
    /// </summary>
    public readonly struct MessagePackValue
    {
        public const int MaxDepth = 32;
        public const int MaxMapEntries = 1000;

        /// <summary>Array items and map entries in one message. Each may take a byte there and a hundred once it is read.</summary>
        public const int MaxValues = 1_000_000;

        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);

        private readonly byte[] bytes;
        private readonly int tag;
        private readonly int body;

        // Bytes of a scalar's body, items of an array, or entries of a map.
        private readonly int size;

        private MessagePackValue(byte[] bytes, int offset)
        {
            this.bytes = bytes;
            tag = (int)BigEndian(bytes, offset, 1);
            (MessagePackKind kind, int sizeWidth, int fixedSize) = Layout(tag);
            Kind = kind;
            body = offset + 1 + sizeWidth;
            long claimed = sizeWidth == 0 ? fixedSize : BigEndian(bytes, offset + 1, sizeWidth);
            if (claimed > bytes.Length - body)
                throw CutShort();
            size = (int)claimed;
        }

        public MessagePackKind Kind { get; }

        /// <summary>The number of items in an array.</summary>
        public int Count => Expect(MessagePackKind.Array).size;

        /// <summary>The one value that <paramref name="message"/> must hold. The array is kept, not copied.</summary>
        public static MessagePackValue Parse(byte[] message)
        {
            var value = new MessagePackValue(message, 0);
            int valuesLeft = MaxValues;
            if (value.End(MaxDepth, ref valuesLeft, checkText: true) != message.Length)
                throw new InvalidDataException("bytes follow the end of the message");
            return value;
        }

        public bool AsBool() => Expect(MessagePackKind.Bool).tag == 0xc3;

        public long AsLong()
        {
            if (Expect(MessagePackKind.Whole).size == 0)
                return (sbyte)tag;
            long value = BigEndian(bytes, body, size);
            int spare = 64 - 8 * size;
            if (tag >= 0xd0)
                return value << spare >> spare;
            return value >= 0 ? value : throw new InvalidDataException("an integer is too large");
        }

        public int AsInt()
        {
            long value = AsLong();
            return value == (int)value ? (int)value : throw new InvalidDataException("an integer is too large");
        }

        /// <summary>Any number: an integer, a float 32 or a float 64.</summary>
        public double AsDouble()
        {
            if (Kind == MessagePackKind.Whole)
                return AsLong();
            long bits = BigEndian(bytes, body, Expect(MessagePackKind.Real).size);
            return size == 4 ? BitConverter.Int32BitsToSingle((int)bits) : BitConverter.Int64BitsToDouble(bits);
        }

        public float AsFloat() => (float)AsDouble();

        public string AsString()
        {
            try
            {
                return StrictUtf8.GetString(bytes, body, Expect(MessagePackKind.Text).size);
            }
            catch (DecoderFallbackException error)
            {
                throw new InvalidDataException("a string is not UTF-8", error);
            }
        }

        public byte[] AsBytes() => bytes.AsSpan(body, Expect(MessagePackKind.Binary).size).ToArray();

        public T[] AsArray<T>(Func<MessagePackValue, T> convert)
        {
            T[] items = Count == 0 ? Array.Empty<T>() : new T[size];
            for (int i = 0, offset = body; i < items.Length; i++)
            {
                var item = new MessagePackValue(bytes, offset);
                items[i] = convert(item);
                offset = item.End();
            }
            return items;
        }

        /// <summary>The first two items of an array, with no allocation.</summary>
        public (MessagePackValue First, MessagePackValue Second) AsPair()
        {
            if (Count < 2)
                throw new InvalidDataException("an array has fewer than two items");
            var first = new MessagePackValue(bytes, body);
            return (first, new MessagePackValue(bytes, first.End()));
        }

        public MessagePackMap AsMap()
        {
            var entries = new Dictionary<string, MessagePackValue>(Expect(MessagePackKind.Map).size);
            for (int i = 0, offset = body; i < size; i++)
            {
                var key = new MessagePackValue(bytes, offset);
                var value = new MessagePackValue(bytes, key.End());
                if (!entries.TryAdd(key.AsString(), value))
                    throw new InvalidDataException("a map has the same key twice");
                offset = value.End();
            }
            return new MessagePackMap(entries);
        }

        private int End()
        {
            int valuesLeft = MaxValues;
            return End(MaxDepth, ref valuesLeft, checkText: false);
        }

        private int End(int depthLeft, ref int valuesLeft, bool checkText)
        {
            bool isMap = Kind == MessagePackKind.Map;
            if (checkText && Kind == MessagePackKind.Text)
                _ = AsString();
            if (!isMap && Kind != MessagePackKind.Array)
                return body + size;
            if (depthLeft == 0)
                throw new InvalidDataException("the message is nested too deeply");
            if (isMap && size > MaxMapEntries)
                throw new InvalidDataException("a map has too many keys");
            if ((valuesLeft -= size) < 0)
                throw new InvalidDataException("the message holds too many values");
            int offset = body;
            for (int i = 0; i < size; i++)
            {
                if (isMap)
                    offset = new MessagePackValue(bytes, offset).Expect(MessagePackKind.Text).End(0, ref valuesLeft, checkText);
                offset = new MessagePackValue(bytes, offset).End(depthLeft - 1, ref valuesLeft, checkText);
            }
            return offset;
        }

        private MessagePackValue Expect(MessagePackKind kind) =>
            Kind == kind ? this : throw new InvalidDataException($"a value is of the kind {Kind}, not {kind}");

        private static (MessagePackKind Kind, int SizeWidth, int FixedSize) Layout(int tag) => tag switch
        {
            <= 0x7f or >= 0xe0 => (MessagePackKind.Whole, 0, 0),
            <= 0x8f => (MessagePackKind.Map, 0, tag & 0x0f),
            <= 0x9f => (MessagePackKind.Array, 0, tag & 0x0f),
            <= 0xbf => (MessagePackKind.Text, 0, tag & 0x1f),
            0xc0 => (MessagePackKind.Nil, 0, 0),
            0xc2 or 0xc3 => (MessagePackKind.Bool, 0, 0),
            >= 0xc4 and <= 0xc6 => (MessagePackKind.Binary, 1 << (tag - 0xc4), 0),
            0xca or 0xcb => (MessagePackKind.Real, 0, 4 << (tag - 0xca)),
            >= 0xcc and <= 0xd3 => (MessagePackKind.Whole, 0, 1 << (tag & 3)),
            >= 0xd9 and <= 0xdb => (MessagePackKind.Text, 1 << (tag - 0xd9), 0),
            0xdc or 0xdd => (MessagePackKind.Array, 2 << (tag - 0xdc), 0),
            0xde or 0xdf => (MessagePackKind.Map, 2 << (tag - 0xde), 0),
            _ => throw new InvalidDataException("the message holds an extension type or a reserved byte"),
        };

        private static long BigEndian(byte[] bytes, int offset, int width)
        {
            if (width > bytes.Length - offset)
                throw CutShort();
            long value = 0;
            for (int i = 0; i < width; i++)
                value = value << 8 | bytes[offset + i];
            return value;
        }

        private static InvalidDataException CutShort() => new InvalidDataException("the message is cut short");
    }

    /// <summary>The entries of a map. A key whose value is nil counts as absent.</summary>
    public sealed class MessagePackMap
    {
        private readonly Dictionary<string, MessagePackValue> entries;

        internal MessagePackMap(Dictionary<string, MessagePackValue> entries) => this.entries = entries;

        public IReadOnlyCollection<string> Keys => entries.Keys;

        public MessagePackValue Get(string key) => Find(key) ?? throw new InvalidDataException($"`{key}` is missing");

        public MessagePackValue? Find(string key) =>
            entries.TryGetValue(key, out MessagePackValue value) && value.Kind != MessagePackKind.Nil ? value : (MessagePackValue?)null;
    }
}
