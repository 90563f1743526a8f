using System.IO;
using System.Linq;
using NUnit.Framework;
using static Airglyph.Wire.Tests.Mutations;

namespace Airglyph.Wire.Tests
{
    [TestFixture]
    public class MessagePackTests
    {
        [TestCase(127L, "7f")]
        [TestCase(128L, "cc80")]
        [TestCase(256L, "cd0100")]
        [TestCase(65536L, "ce00010000")]
        [TestCase(4294967295L, "ceffffffff")]
        [TestCase(long.MaxValue, "cf7fffffffffffffff")]
        [TestCase(-32L, "e0")]
        [TestCase(-33L, "d0df")]
        [TestCase(-129L, "d1ff7f")]
        [TestCase(-32769L, "d2ffff7fff")]
        [TestCase(long.MinValue, "d38000000000000000")]
        public void An_integer_takes_its_shortest_form(long value, string hex)
        {
            Assert.That(new MessagePackWriter().Write(value).ToArray(), Is.EqualTo(FromHex(hex)));
            Assert.That(MessagePackValue.Parse(FromHex(hex)).AsLong(), Is.EqualTo(value));
        }

        [TestCase(31, "bf", "c41f")]
        [TestCase(32, "d920", "c420")]
        [TestCase(256, "da0100", "c50100")]
        [TestCase(65536, "db00010000", "c600010000")]
        public void Text_and_bytes_take_their_shortest_header(int size, string textHeader, string bytesHeader)
        {
            string text = new string('a', size);
            byte[] body = Enumerable.Repeat((byte)'a', size).ToArray();
            byte[] packedText = FromHex(textHeader).Concat(body).ToArray(), packedBytes = FromHex(bytesHeader).Concat(body).ToArray();
            Assert.That(new MessagePackWriter().Write(text).ToArray(), Is.EqualTo(packedText));
            Assert.That(new MessagePackWriter().Write(body).ToArray(), Is.EqualTo(packedBytes));
            Assert.That(MessagePackValue.Parse(packedText).AsString(), Is.EqualTo(text));
            Assert.That(MessagePackValue.Parse(packedBytes).AsBytes(), Is.EqualTo(body));
        }

        [Test]
        public void Nesting_stops_at_32_levels()
        {
            static byte[] Nested(int depth) => Enumerable.Repeat((byte)0x91, depth).Append((byte)0).ToArray();
            Assert.That(MessagePackValue.Parse(Nested(32)).Count, Is.EqualTo(1));
            Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(Nested(33)));
        }

        [Test]
        public void A_message_holds_a_million_values_at_most()
        {
            static byte[] Zeros(int count) => new MessagePackWriter().ArrayHeader(1).ArrayHeader(count - 1).ToArray().Concat(new byte[count - 1]).ToArray();
            Assert.That(MessagePackValue.Parse(Zeros(1_000_000)).Count, Is.EqualTo(1));
            Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(Zeros(1_000_001)));
        }

        [Test]
        public void A_key_given_twice_is_refused() =>
            Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(FromHex("82a16101a16102")).AsMap());

        [Test]
        public void An_integer_that_does_not_fit_is_refused()
        {
            Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(FromHex("cf8000000000000000")).AsLong());
            Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(FromHex("ce80000000")).AsInt());
        }

        [Test]
        public void Unknown_types_are_ignored_and_an_unknown_event_keeps_its_number()
        {
            Assert.That(MessageDecoder.Decode(new MessagePackWriter().MapHeader(1).Write("type").Write("news").ToArray()), Is.Null);
            byte[] frame = new MessagePackWriter().MapHeader(3).Write("type").Write("events").Write("first").Write(1).Write("events")
                .ArrayHeader(2).MapHeader(1).Write("type").Write("news").MapHeader(1).Write("type").Write("ready").ToArray();
            BoardEvent[] events = ((EventBatch)MessageDecoder.Decode(frame)).Events;
            Assert.That(events.Select(item => item?.GetType()), Is.EqualTo(new[] { null, typeof(ReadyEvent) }));
        }
    }
}
