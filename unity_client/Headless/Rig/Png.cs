using System;
using System.Buffers.Binary;
using System.IO;
using System.IO.Compression;
using System.Linq;

namespace Airglyph.Rig
{
    /// <summary>Writes PNG files; .NET has no image encoder on every platform.</summary>
    internal static class Png
    {
        private static readonly uint[] CrcTable = Enumerable.Range(0, 256).Select(CrcOfByte).ToArray();

        /// <param name="rgb">Three bytes a pixel, top row first.</param>
        public static byte[] Encode(byte[] rgb, int width, int height)
        {
            var header = new byte[13];
            BinaryPrimitives.WriteInt32BigEndian(header, width);
            BinaryPrimitives.WriteInt32BigEndian(header.AsSpan(4), height);
            header[8] = 8; // bits a channel
            header[9] = 2; // RGB

            using var rows = new MemoryStream();
            using (var deflater = new ZLibStream(rows, CompressionLevel.Optimal, leaveOpen: true))
            {
                for (int y = 0; y < height; y++)
                {
                    deflater.WriteByte(0); // no filter
                    deflater.Write(rgb, 3 * width * y, 3 * width);
                }
            }

            using var file = new MemoryStream();
            file.Write(new byte[] { 0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A });
            WriteChunk(file, "IHDR", header);
            WriteChunk(file, "IDAT", rows.ToArray());
            WriteChunk(file, "IEND", Array.Empty<byte>());
            return file.ToArray();
        }

        private static void WriteChunk(MemoryStream file, string name, byte[] data)
        {
            byte[] body = name.Select(letter => (byte)letter).Concat(data).ToArray();
            Span<byte> number = stackalloc byte[4];
            BinaryPrimitives.WriteInt32BigEndian(number, data.Length);
            file.Write(number);
            file.Write(body);
            uint crc = body.Aggregate(uint.MaxValue, (sum, next) => CrcTable[(byte)(sum ^ next)] ^ (sum >> 8));
            BinaryPrimitives.WriteUInt32BigEndian(number, ~crc);
            file.Write(number);
        }

        private static uint CrcOfByte(int value)
        {
            uint crc = (uint)value;
            for (int bit = 0; bit < 8; bit++)
            {
                crc = (crc >> 1) ^ (0xEDB88320 * (crc & 1));
            }
            return crc;
        }
    }
}
