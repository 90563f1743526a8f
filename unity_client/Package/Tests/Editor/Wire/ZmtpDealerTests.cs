using System;
using System.IO;
using System.Linq;
using System.Text;
using NUnit.Framework;
using static Airglyph.Wire.Tests.Mutations;

namespace Airglyph.Wire.Tests
{
    [TestFixture]
    public class ZmtpDealerTests
    {
        private const string Ping = "0409" + "0450494e47" + "0000" + "beef";
        private const string Talk = Ping + "0003aabbcc" + "020000000000000002bbcc";

        [Test]
        public void Messages_arrive_whole_a_byte_at_a_time_and_a_ping_is_echoed()
        {
            using var stream = new Peer(Router(Ping + "0001aa" + "020000000000000002bbcc"));
            var dealer = new ZmtpDealer(stream);
            dealer.Handshake();
            Assert.That(dealer.Receive(), Is.EqualTo(FromHex("aa")));
            Assert.That(dealer.Receive(), Is.EqualTo(FromHex("bbcc")));
            dealer.AnswerPing();
            Assert.That(stream.LastWrite, Is.EqualTo(FromHex("040704504f4e47beef")));
        }

        [TestCase("NULL", "PUB", "", "no ROUTER")]
        [TestCase("PLAIN", "ROUTER", "", "security mechanism")]
        [TestCase("NULL", "ROUTER", "02ffffffffffffffff", "over 32 MiB")]
        [TestCase("NULL", "ROUTER", "0100", "several frames")]
        [TestCase("NULL", "ROUTER", "04050450494e47", "heartbeat")]
        public void A_wrong_peer_is_named(string mechanism, string socketType, string frames, string cause) =>
            StringAssert.Contains(cause, Assert.Throws<InvalidDataException>(() => ReadAll(Router(frames, mechanism, socketType))).Message);

        [Test]
        public void A_web_server_is_named_as_not_zeromq() => StringAssert.Contains(
            "does not speak ZeroMQ", Assert.Throws<InvalidDataException>(() => ReadAll(Encoding.ASCII.GetBytes("HTTP/1.1 400 Bad"))).Message);

        [Test]
        public void A_truncated_stream_ends_as_a_closed_one()
        {
            foreach (byte[] bytes in Truncated(Router(Talk)))
                Assert.Throws<EndOfStreamException>(() => ReadAll(bytes));
        }

        [Test]
        [Category(Fuzzing.Category)]
        public void A_damaged_stream_ends_in_a_defined_error()
        {
            byte[][] seeds = { Router(Talk), Router("060000000000000007" + "0450494e470000" + "020000000000000100" + new string('a', 512)) };
            Fuzzing.Run("ZMTP", 3000, random => Damaged(random.Pick(seeds), random), bytes =>
            {
                try
                {
                    ReadAll(bytes);
                }
                catch (EndOfStreamException)
                {
                    // All of it was read.
                }
            });
        }

        private static void ReadAll(byte[] bytes)
        {
            using var stream = new Peer(bytes);
            var dealer = new ZmtpDealer(stream);
            dealer.Handshake();
            while (true)
            {
                dealer.Receive();
                dealer.AnswerPing();
            }
        }

        private static byte[] Router(string frames, string mechanism = "NULL", string socketType = "ROUTER")
        {
            string ready = "\u0005READY\bIdentity\0\0\0\0\vSocket-Type\0\0\0" + (char)socketType.Length + socketType;
            byte[] rest = Encoding.ASCII.GetBytes(mechanism.PadRight(52, '\0') + "\u0004" + (char)ready.Length + ready);
            return FromHex("ff00000000000000017f0301").Concat(rest).Concat(FromHex(frames)).ToArray();
        }

        private sealed class Peer : MemoryStream
        {
            public Peer(byte[] said) : base(said)
            {
            }

            public byte[] LastWrite { get; private set; }

            public override int Read(byte[] buffer, int offset, int count) => base.Read(buffer, offset, 1);

            public override void Write(byte[] buffer, int offset, int count) => LastWrite = buffer.AsSpan(offset, count).ToArray();
        }
    }
}
