using System;
using System.Buffers.Binary;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;

namespace Airglyph.Wire
{
    /// <summary>
    /// A ZeroMQ DEALER on one stream: ZMTP 3.1 (RFC 37) with the NULL mechanism and messages of one frame.
    /// After the handshake one thread may receive while another sends. A peer that breaks the protocol raises
    /// <see cref="InvalidDataException"/>, and one that leaves, <see cref="IOException"/>.
    /// </summary>
    public sealed class ZmtpDealer
    {
        public const int MaxFrameBytes = 32 << 20;

        private const int MoreFlag = 1, LongFlag = 2, CommandFlag = 4;
        private const int GreetingBytes = 64, SignatureBytes = 10, MechanismAt = 12, MechanismBytes = 20;
        private const int TimeToLiveBytes = 2, MaxContextBytes = 16;
        private const int FirstReadBytes = 64 << 10;

        private readonly Stream stream;
        private byte[] pongDue;

        public ZmtpDealer(Stream stream) => this.stream = stream;

        public void Handshake()
        {
            Greet();
            SendCommand("READY", Ascii("\vSocket-Type\0\0\0\u0006DEALER"));
            (int flags, byte[] body) = ReadFrame();
            if ((flags & CommandFlag) == 0 || !TryCommand(body, "READY", out ArraySegment<byte> properties))
                throw new InvalidDataException("the ZeroMQ handshake was refused");
            if (SocketType(properties) != "ROUTER")
                throw new InvalidDataException("the ZeroMQ socket there is no ROUTER");
        }

        public void Send(byte[] message) => WriteFrame(0, message);

        /// <summary>Asks for a sign of life, setting no time to live.</summary>
        public void Ping() => SendCommand("PING", new byte[TimeToLiveBytes]);

        /// <summary>Answers the latest PING. The sending thread calls it often, so that receiving never waits for a write.</summary>
        public void AnswerPing()
        {
            byte[] context = Interlocked.Exchange(ref pongDue, null);
            if (context != null)
                SendCommand("PONG", context);
        }

        /// <summary>Blocks until the next message.</summary>
        public byte[] Receive()
        {
            while (true)
            {
                (int flags, byte[] body) = ReadFrame();
                if ((flags & CommandFlag) == 0)
                    return body;
                if (!TryCommand(body, "PING", out ArraySegment<byte> ping))
                    continue;
                if (ping.Count < TimeToLiveBytes || ping.Count > TimeToLiveBytes + MaxContextBytes)
                    throw new InvalidDataException("a ZeroMQ heartbeat is malformed");
                Volatile.Write(ref pongDue, ping.Slice(TimeToLiveBytes).ToArray());
            }
        }

        // The mechanism is sent only once the peer's is known: libzmq hangs up on a mismatch without naming its own.
        private void Greet()
        {
            var ours = new byte[GreetingBytes];
            (ours[0], ours[9], ours[10], ours[11]) = (0xff, 0x7f, 3, 1);
            Ascii("NULL").CopyTo(ours, MechanismAt);
            stream.Write(ours, 0, SignatureBytes + 1);

            var theirs = new byte[GreetingBytes];
            Fill(theirs, 0, SignatureBytes + 1);
            if (theirs[0] != 0xff || (theirs[9] & 1) == 0 || theirs[10] < 3)
                throw new InvalidDataException("the program there does not speak ZeroMQ (ZMTP 3)");
            Fill(theirs, SignatureBytes + 1, GreetingBytes);
            if (!theirs.AsSpan(MechanismAt, MechanismBytes).SequenceEqual(ours.AsSpan(MechanismAt, MechanismBytes)))
                throw new InvalidDataException("the server asks for a ZeroMQ security mechanism that this client lacks");
            stream.Write(ours, SignatureBytes + 1, GreetingBytes - SignatureBytes - 1);
        }

        private static string SocketType(ArraySegment<byte> properties)
        {
            while (properties.Count > 0)
            {
                string name = Encoding.ASCII.GetString(Take(ref properties, Take(ref properties, 1)[0]));
                ArraySegment<byte> value = Take(ref properties, BinaryPrimitives.ReadUInt32BigEndian(Take(ref properties, 4)));
                if (name.Equals("Socket-Type", StringComparison.OrdinalIgnoreCase))
                    return Encoding.ASCII.GetString(value);
            }
            return null;
        }

        private static bool TryCommand(byte[] body, string name, out ArraySegment<byte> data)
        {
            data = new ArraySegment<byte>(body);
            return Encoding.ASCII.GetString(Take(ref data, Take(ref data, 1)[0])) == name;
        }

        // Segments, because Mono 6.8 cannot index a ReadOnlySpan in code built for .NET Standard.
        private static ArraySegment<byte> Take(ref ArraySegment<byte> rest, uint size)
        {
            if (size > rest.Count)
                throw new InvalidDataException("a ZeroMQ command is cut short");
            ArraySegment<byte> taken = rest.Slice(0, (int)size);
            rest = rest.Slice((int)size);
            return taken;
        }

        private void SendCommand(string name, byte[] data) =>
            WriteFrame(CommandFlag, Ascii((char)name.Length + name).Concat(data).ToArray());

        // One write, so that a small message is one packet.
        private void WriteFrame(int flags, byte[] body)
        {
            bool isLong = body.Length > byte.MaxValue;
            var frame = new byte[(isLong ? 9 : 2) + body.Length];
            frame[0] = (byte)(isLong ? flags | LongFlag : flags);
            if (isLong)
                BinaryPrimitives.WriteInt64BigEndian(frame.AsSpan(1), body.Length);
            else
                frame[1] = (byte)body.Length;
            body.CopyTo(frame, frame.Length - body.Length);
            stream.Write(frame, 0, frame.Length);
        }

        private (int Flags, byte[] Body) ReadFrame()
        {
            var header = new byte[9];
            Fill(header, 0, 2);
            int flags = header[0];
            if ((flags & ~(LongFlag | CommandFlag)) != 0)
                throw new InvalidDataException(flags < 8 && (flags & MoreFlag) != 0 ? "a message has several frames" : "a ZeroMQ frame is malformed");
            ulong size = header[1];
            if ((flags & LongFlag) != 0)
            {
                Fill(header, 2, header.Length);
                size = BinaryPrimitives.ReadUInt64BigEndian(header.AsSpan(1));
            }
            if (size > MaxFrameBytes)
                throw new InvalidDataException("a message is over 32 MiB");
            return (flags, ReadBody((int)size));
        }

        // The buffer grows with what has arrived, not with what was claimed.
        private byte[] ReadBody(int size)
        {
            byte[] body = Array.Empty<byte>();
            while (body.Length < size)
            {
                int filled = body.Length;
                Array.Resize(ref body, Math.Min(size, Math.Max(FirstReadBytes, 4 * filled)));
                Fill(body, filled, body.Length);
            }
            return body;
        }

        private void Fill(byte[] target, int from, int to)
        {
            while (from < to)
            {
                int read = stream.Read(target, from, to - from);
                from += read > 0 ? read : throw new EndOfStreamException("the server closed the connection");
            }
        }

        private static byte[] Ascii(string text) => Encoding.ASCII.GetBytes(text);
    }
}
