using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Airglyph.Joining;
using NUnit.Framework;
using static Airglyph.Wire.Tests.Fuzzing;

namespace Airglyph.Wire.Tests
{
    [TestFixture]
    [Category(Fuzzing.Category)]
    public class DamagedJoiningTests
    {
        private const string Port = "[1-9][0-9]{0,4}", Pin = "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb";

        [Test]
        public void A_damaged_answer_gives_a_port_or_nothing() => RunOnText("discovery", new[] { "airglyph!1 5555", "airglyph!1 1" }, text =>
            Expect(Discovery.ReadAnswer(text) is not string port || Regex.IsMatch(port, $@"\A{Port}\z"), "digits"));

        [Test]
        public void A_damaged_link_gives_nothing_or_one_that_a_profile_can_keep()
        {
            string[] links = GoldenVector.Read("joining").Where(vector => vector.Has("link")).Select(vector => vector["link"]).ToArray();
            RunOnText("join links", links, text =>
            {
                if (JoinLink.Read(text) is JoinLink link)
                    Expect(Regex.IsMatch(link.Address, $@"\A\S+:{Port}\z"), "an address of one word");
            });
        }

        [TestCase("https://192.0.2.7/#code=7Q01MXFB2R&port=5556%00", null)]
        [TestCase("https://r\u00a0om.example/#code=7Q01MXFB2R", null)]
        [TestCase("https://192.0.2.7/#code=7Q01MXFB2R&po%0\U0001F600rt=5556&x=\0\0\0\u0005", "192.0.2.7:5555")]
        public void An_odd_link_gives_a_plain_address_or_nothing(string link, string address) =>
            Assert.That(JoinLink.Read(link)?.Address, Is.EqualTo(address));

        [Test]
        public void A_link_never_gives_an_empty_host() => Assert.That(
            JoinLink.Read($"https://19\0\0\0\ufffd{new string('W', 76)}@{new string('W', 224)}2.7:8555/#code=7Q01MXFB2R")?.Address, Is.Not.EqualTo(":5555"));

        [Test]
        public void A_damaged_profile_is_refused_or_read_and_never_overwritten()
        {
            const string Keyed = "airglyph-profile 1\n00112233445566778899aabbccddeeff\n";
            RunOnText("profiles", new[] { Keyed, $"{Keyed}192.0.2.7:5555 7Q01MXFB2R {Pin}\n" }, text =>
            {
                var profile = new DeviceProfile(text, _ => Expect(string.IsNullOrWhiteSpace(text), "the text to be left"));
                Expect(profile.Writer.Length == 32, "a writer");
                if (profile.Class != null)
                    _ = JoinCode.Vouches(profile.Class.Code, profile.Class.Pin);
            });
        }

        private static void RunOnText(string name, string[] seeds, Action<string> read) =>
            Run(name, 3000, random => Mutations.Damaged(Encoding.UTF8.GetBytes(random.Pick(seeds)), random), bytes => read(Encoding.UTF8.GetString(bytes)));
    }
}
