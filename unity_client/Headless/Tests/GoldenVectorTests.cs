using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Airglyph.Wire.Tests
{
    /// <summary>Everything here runs under a culture with a decimal comma and a dotless i.</summary>
    [TestFixture]
    [SetCulture("tr-TR")]
    public class GoldenVectorTests
    {
        private static readonly Dictionary<string, GoldenVector> Vectors =
            GoldenVector.Read("valid").Concat(GoldenVector.Read("invalid")).ToDictionary(vector => vector["vector"]);

        public static IEnumerable<string> Valid => Names("valid", _ => true);
        public static IEnumerable<string> Replies => Names("valid", vector => vector["kind"] == "reply" && IsSpoken(vector));
        public static IEnumerable<string> Requests => Names("valid", vector => vector["kind"] == "request" && vector["canonical"] == "true" && IsSpoken(vector));
        public static IEnumerable<string> Refused => Names("invalid", vector => vector["kind"] == "reply" || vector["layer"] == "messagepack");

        [Test]
        public void There_are_vectors_and_the_culture_has_a_decimal_comma()
        {
            Assert.That(new[] { Replies, Requests, Refused }.Select(names => names.Count()), Is.All.GreaterThan(10));
            Assert.That(0.5.ToString(CultureInfo.CurrentCulture), Is.EqualTo("0,5"));
        }

        [TestCaseSource(nameof(Valid))]
        public void Every_listed_value_is_read(string name)
        {
            foreach ((string path, object expected) in Vectors[name].Values)
            {
                MessagePackValue? found = At(MessagePackValue.Parse(Vectors[name].Frame), path);
                object actual = expected switch
                {
                    _ when found == null || found.Value.Kind == MessagePackKind.Nil => null,
                    bool _ => found.Value.AsBool(),
                    int _ => found.Value.Count,
                    long _ => found.Value.AsLong(),
                    double _ => found.Value.AsDouble(),
                    byte[] _ => found.Value.AsBytes(),
                    _ => found.Value.AsString(),
                };
                Assert.That(actual, Is.EqualTo(expected), path);
            }
        }

        [TestCaseSource(nameof(Replies))]
        public void A_reply_decodes_to_its_typed_message(string name)
        {
            Incoming message = MessageDecoder.Decode(Vectors[name].Frame);
            foreach ((string path, object listed) in Vectors[name].Values)
            {
                object actual = path.Split('/').Skip(1).Aggregate((object)message, Member);
                if (path.EndsWith("/type", StringComparison.Ordinal))
                    Assert.That(actual.GetType().Name.ToUpperInvariant(), Is.EqualTo(ClassName((string)listed, path == "/type")), path);
                else
                    Assert.That(actual is Array array && !(listed is byte[]) ? array.Length : actual is Vector2 ? 2 : actual, Is.EqualTo(Like(actual, Held(path, listed))), path);
            }
        }

        /// <summary>Byte for byte, but that this client's ids are strings and its places are float 32.</summary>
        [TestCaseSource(nameof(Requests))]
        public void A_request_encodes_to_its_bytes(string name)
        {
            GoldenVector vector = Vectors[name];
            Assert.That(Pack(vector.Values), Is.EqualTo(vector.Frame));
            bool IsTime(string path) => path.EndsWith("/2", StringComparison.Ordinal) && path.Split('/')[1] is "points" or "strokes";
            (string, object)[] ours = vector.Values.Where(entry => entry.Path != "/id" || entry.Value != null)
                .Select(entry => (entry.Path, IsTime(entry.Path) ? entry.Value : Held(entry.Path, entry.Value ?? double.NaN))).ToArray();
            Assert.That(Encode(MessagePackValue.Parse(Pack(ours)).AsMap()), Is.EqualTo(Pack(ours)));
        }

        [TestCaseSource(nameof(Refused))]
        public void An_invalid_frame_is_refused(string name)
        {
            byte[] frame = Vectors[name].Frame;
            Assert.Throws<InvalidDataException>(() => MessageDecoder.Decode(frame));
            if (Vectors[name]["layer"] == "messagepack")
                Assert.Throws<InvalidDataException>(() => MessagePackValue.Parse(frame));
        }

        [TestCaseSource(nameof(Replies))]
        public void A_truncated_reply_is_refused(string name)
        {
            foreach (byte[] bytes in Mutations.Truncated(Vectors[name].Frame))
                Assert.Throws<InvalidDataException>(() => MessageDecoder.Decode(bytes));
        }

        // A headset has no use for the research messages, nor for reading a line apart from a board.
        private static bool IsSpoken(GoldenVector vector) => vector.Values.Single(entry => entry.Path == "/type").Value is not
            ("datasets" or "dataset_list" or "progress" or "progress_list" or "flagged" or "flagged_list" or "curate" or "recognize_line" or "line");

        private static IEnumerable<string> Names(string file, Func<GoldenVector, bool> keep) =>
            GoldenVector.Read(file).Where(keep).Select(vector => vector["vector"]);

        private static MessagePackValue? At(MessagePackValue root, string path) => path.Split('/').Skip(1).Aggregate(
            (MessagePackValue?)root,
            (value, step) => char.IsDigit(step[0]) ? value?.AsArray(item => item)[Index(step)] : value?.AsMap().Find(step));

        private static int Index(string step) => int.Parse(step, CultureInfo.InvariantCulture);

        private static string Squash(string key) => key.Replace("_", "", StringComparison.Ordinal).ToUpperInvariant();

        private static object Held(string path, object listed) =>
            path == "/id" && listed is long id ? id.ToString(CultureInfo.InvariantCulture) : listed is double real ? (float)real : listed;

        private static object Like(object actual, object listed) =>
            actual is Enum && listed is string word ? Enum.Parse(actual.GetType(), word, ignoreCase: true) : listed;

        private static string ClassName(string type, bool isMessage) => Squash(type switch
        {
            "events" => nameof(EventBatch),
            "board" => nameof(BoardStateEvent),
            "error" or "candidates" or "file" => type + "Reply",
            _ => isMessage ? type : type + "Event",
        });

        private static object Member(object owner, string step) => owner switch
        {
            _ when step == "type" => owner,
            Array array => array.GetValue(Index(step)),
            Vector2 point => step == "0" ? point.X : point.Y,
            _ => owner.GetType().GetProperties().Single(property => Squash(property.Name) == Squash(step)).GetValue(owner),
        };

        // A request has no map but its own.
        private static byte[] Pack((string Path, object Value)[] values)
        {
            static bool IsKey(string path) => path.LastIndexOf('/') == 0;
            MessagePackWriter writer = new MessagePackWriter().MapHeader(values.Count(entry => IsKey(entry.Path)));
            foreach ((string path, object value) in values)
            {
                if (IsKey(path))
                    writer.Write(path.Substring(1));
                _ = value switch
                {
                    null => writer.Nil(),
                    bool flag => writer.Write(flag),
                    int items => writer.ArrayHeader(items),
                    long whole => writer.Write(whole),
                    float single => writer.Write(single),
                    double real => writer.Write(real),
                    byte[] bytes => writer.Write(bytes),
                    _ => writer.Write((string)value),
                };
            }
            return writer.ToArray();
        }

        private static byte[] Encode(MessagePackMap map)
        {
            string Text(string key) => map.Find(key)?.AsString();
            T? Named<T>(string key) where T : struct => Text(key) == null ? null : Enum.Parse<T>(Squash(Text(key)), ignoreCase: true);
            T[] Rows<T>(string key, Func<float[], T> make) => map.Find(key)?.AsArray(row => make(row.AsArray(item => item.AsFloat())));
            static BoardPose Pose(float[] row) => new BoardPose(new Vector3(row[0], row[1], row[2]), new Quaternion(row[3], row[4], row[5], row[6]));
            static TimedPoint[] Points(MessagePackValue stroke) => stroke.AsArray(point => point.AsArray(item => item.AsDouble()))
                .Select(row => new TimedPoint((float)row[0], (float)row[1], row.Length > 2 ? row[2] : double.NaN)).ToArray();

            string id = Text("id");
            return Text("type") switch
            {
                "hello" => MessageEncoder.Encode(id, new Hello(Text("writer"))
                {
                    Name = Text("name"),
                    Board = Text("board"),
                    Send = Named<SendMode>("send"),
                    PauseMs = map.Find("pause_ms")?.AsInt(),
                    Client = Text("client"),
                    Device = Text("device"),
                    Role = Named<Role>("role"),
                    Grouping = map.Find("grouping")?.AsBool() ?? true,
                    Auto = map.Find("auto")?.AsBool() ?? false,
                    Watch = map.Find("watch")?.AsBool() ?? false,
                    Live = map.Find("live")?.AsBool() ?? false,
                }),
                "sign_in" => MessageEncoder.EncodeSignIn(id, Text("code"), Text("key")),
                "focus" => MessageEncoder.Encode(new FocusChange(id, map.Get("group").AsLong())),
                "accept_ghost" => MessageEncoder.Encode(new AcceptGhostChange(id, map.Get("number").AsLong())),
                "reopen" => MessageEncoder.Encode(new ReopenChange(id, map.Get("item").AsLong())),
                "rub" => MessageEncoder.Encode(new RubChange(id, Rows("path", row => new Vector2(row[0], row[1])), map.Get("radius").AsFloat())),
                "lock" => MessageEncoder.Encode(new LockChange(id, map.Get("locked").AsBool())),
                "remove_member" => MessageEncoder.Encode(new RemoveMemberChange(id, Text("writer"))),
                "admit" => MessageEncoder.Encode(new AdmitChange(id, Text("writer"))),
                "use_library" => MessageEncoder.Encode(new UseLibraryChange(id, Text("library"))),
                "boards" => MessageEncoder.Encode(new ListBoards(id)),
                "library" => MessageEncoder.Encode(new ListLibrary(id, Text("board"))),
                "export" => MessageEncoder.Encode(new ExportBoard(id, Text("board"), Named<ExportFormat>("format").Value)),
                "points" => MessageEncoder.EncodeLive(Text("stroke"), map.Get("start").AsInt(), Points(map.Get("points"))),
                "stroke" => MessageEncoder.Encode(new StrokeChange(id, Points(map.Get("points")))
                {
                    Pen = Named<PenKind>("pen"),
                    Raw = Rows("raw", row => new Vector2(row[0], row[1])),
                    Controller = Rows("controller", Pose),
                    Head = Rows("head", Pose),
                    Lost = map.Find("lost")?.AsBool() ?? false,
                }),
                "step" => MessageEncoder.Encode(new StepChange(id, map.Get("by").AsInt())),
                "choose" => MessageEncoder.Encode(new ChooseChange(id, map.Get("offer").AsLong(), map.Find("index")?.AsInt())),
                "screenshot" => MessageEncoder.Encode(new ScreenshotChange(id, map.Get("ticket").AsLong(), map.Get("image").AsBytes())),
                "recognize" => MessageEncoder.Encode(new Recognize(id, map.Find("strokes")?.AsArray(Points), map.Find("image")?.AsBytes())
                {
                    Writer = Text("writer"),
                    Board = Text("board"),
                }),
                "teach" => MessageEncoder.Encode(new Teach(id, Text("label"), map.Find("strokes")?.AsArray(Points), map.Find("image")?.AsBytes())
                {
                    Writer = Text("writer"),
                    Board = Text("board"),
                }),
                "teach_ink" => MessageEncoder.Encode(new TeachInkChange(id, Text("label"))),
                "lessons" => MessageEncoder.Encode(new ListLessons(id)
                {
                    Writer = Text("writer"),
                    Board = Text("board"),
                    Before = map.Find("before")?.AsLong(),
                    Count = map.Find("count")?.AsInt(),
                }),
                "forget" => MessageEncoder.Encode(new Forget(id, map.Get("lessons").AsArray(lesson => lesson.AsLong())) { Board = Text("board") }),
                "consent" => MessageEncoder.Encode(new ConsentChange(id, map.Get("step").AsLong(), Text("hand") == "left", Text("participant"))),
                "skip" or "repeat" or "proceed" or "leave" =>
                    MessageEncoder.Encode(new StudyChange(id, map.Get("step").AsLong(), Named<StudyCommand>("type").Value)),
                _ => MessageEncoder.Encode(new CommandChange(id, Named<Command>("type").Value)),
            };
        }
    }
}
