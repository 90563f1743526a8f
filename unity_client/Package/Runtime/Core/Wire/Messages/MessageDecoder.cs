using System;
using System.Globalization;
using System.IO;
using System.Numerics;

namespace Airglyph.Wire
{
    /// <summary>Reads what the server sends.</summary>
    public static class MessageDecoder
    {
        private const float LargestMeasure = 1e6f;

        /// <summary>The message in a frame, or null for a type that this client does not know.</summary>
        /// <exception cref="InvalidDataException">The frame breaks the protocol.</exception>
        public static Incoming Decode(byte[] frame)
        {
            MessagePackMap map = MessagePackValue.Parse(frame).AsMap();
            return map.Get("type").AsString() switch
            {
                "welcome" => new Welcome
                {
                    Id = Id(map),
                    Protocol = map.Get("protocol").AsInt(),
                    Server = map.Get("server").AsString(),
                    Board = map.Get("board").AsString(),
                    Width = map.Get("width").AsFloat(),
                    Height = map.Get("height").AsFloat(),
                    Study = map.Find("study")?.AsString(),
                    Role = map.Find("role") is MessagePackValue role ? Role(role) : Wire.Role.Teacher,
                },
                "signed_in" => new SignedIn { Id = Id(map), Role = Role(map.Get("role")), Writer = map.Get("writer").AsString() },
                "board_list" => new BoardList { Id = Id(map), Boards = map.Get("boards").AsArray(board => Board(board.AsMap())) },
                "library_list" => new LibraryList
                {
                    Id = Id(map),
                    Library = map.Get("library").AsString(),
                    Libraries = map.Get("libraries").AsArray(name => name.AsString()),
                    Symbols = map.Get("symbols").AsArray(symbol => Symbol(symbol.AsMap())),
                },
                "file" => new FileReply { Id = Id(map), Format = map.Get("format").AsString(), Data = map.Get("data").AsBytes() },
                "done" => new Done { Id = Id(map) },
                "error" => new ErrorReply { Id = Id(map), Code = map.Get("code").AsString(), Message = map.Get("message").AsString() },
                "candidates" => new CandidatesReply
                {
                    Id = Id(map),
                    Candidates = map.Get("candidates").AsArray(Candidate),
                    Unknown = map.Get("unknown").AsBool(),
                },
                "taught" => new Taught { Id = Id(map), Lesson = map.Get("lesson").AsLong(), Label = map.Get("label").AsString() },
                "lesson_list" => new LessonList
                {
                    Id = Id(map),
                    Subject = map.Get("subject").AsString(),
                    Lessons = map.Get("lessons").AsArray(Lesson),
                    More = map.Get("more").AsBool(),
                },
                "events" => new EventBatch { First = map.Get("first").AsLong(), Events = map.Get("events").AsArray(Event) },
                _ => null,
            };
        }

        private static BoardEvent Event(MessagePackValue value)
        {
            MessagePackMap map = value.AsMap();
            return map.Get("type").AsString() switch
            {
                "reset" => new ResetEvent(),
                "ready" => new ReadyEvent(),
                "put" => new PutEvent
                {
                    Item = map.Get("item").AsLong(),
                    Writer = map.Get("writer").AsString(),
                    Change = map.Get("change").AsString(),
                    Pending = map.Get("pending").AsBool(),
                    Lines = map.Get("lines").AsArray(Polyline),
                    Label = map.Find("label")?.AsString(),
                    Wire = map.Find("wire")?.AsBool() ?? false,
                },
                "member" => new MemberEvent
                {
                    Writer = map.Get("writer").AsString(),
                    Name = map.Get("name").AsString(),
                    Colour = map.Get("colour").AsString(),
                    Present = map.Get("present").AsBool(),
                    Teacher = map.Get("teacher").AsBool(),
                    Removed = map.Get("removed").AsBool(),
                },
                "board" => new BoardStateEvent { Locked = map.Get("locked").AsBool(), Library = map.Get("library").AsString() },
                "remove" => new RemoveEvent { Item = map.Get("item").AsLong() },
                "live" => new LiveEvent
                {
                    Writer = map.Get("writer").AsString(),
                    Stroke = map.Get("stroke").AsString(),
                    Start = map.Get("start").AsInt(),
                    Points = Polyline(map.Get("points")),
                },
                "live_end" => new LiveEndEvent { Writer = map.Get("writer").AsString(), Stroke = map.Get("stroke").AsString() },
                "panel" => new PanelEvent
                {
                    Pending = map.Get("pending").AsInt(),
                    Offer = map.Get("offer").AsLong(),
                    Candidates = map.Get("candidates").AsArray(Candidate),
                    Selected = map.Get("selected").AsInt(),
                    Page = map.Get("page").AsInt(),
                    Pages = map.Get("pages").AsInt(),
                    Unknown = map.Get("unknown").AsBool(),
                    Note = map.Find("note")?.AsString(),
                    CanUndo = map.Get("can_undo").AsBool(),
                    CanRedo = map.Get("can_redo").AsBool(),
                    Group = map.Find("group")?.AsLong() ?? 0,
                    Groups = map.Find("groups")?.AsArray(group => Group(group.AsMap())) ?? Array.Empty<PanelGroup>(),
                },
                "hint" => new HintEvent
                {
                    Stroke = map.Get("stroke").AsString(),
                    Candidates = map.Get("candidates").AsArray(Candidate),
                    Ghost = map.Find("ghost") is MessagePackValue ghost ? Ghost(ghost.AsMap()) : null,
                },
                "capture" => new CaptureEvent { Ticket = map.Get("ticket").AsLong() },
                "prompt" => Prompt(map),
                _ => null,
            };
        }

        private static PromptEvent Prompt(MessagePackMap map) => new PromptEvent
        {
            Step = map.Get("step").AsLong(),
            Stage = map.Get("stage").AsString() switch
            {
                "consent" => StudyStage.Consent,
                "trial" => StudyStage.Trial,
                "break" => StudyStage.Break,
                "finished" => StudyStage.Finished,
                _ => throw new InvalidDataException("a prompt has an unknown stage"),
            },
            Title = map.Get("title").AsString(),
            Text = map.Get("text").AsString(),
            Done = map.Get("done").AsInt(),
            Total = map.Get("total").AsInt(),
            Practice = map.Get("practice").AsBool(),
            CanRepeat = map.Get("can_repeat").AsBool(),
            Lines = map.Get("lines").AsArray(Polyline),
            Participant = map.Find("participant")?.AsString(),
            Word = map.Find("word")?.AsString(),
            Area = map.Find("area") is MessagePackValue area ? Edges(area) : null,
            Pen = map.Find("pen")?.AsString() switch { "ray" => PenKind.Ray, "planar" => PenKind.Planar, _ => null },
            Distance = map.Find("distance") is MessagePackValue distance ? Measure(distance) : null,
            Seconds = map.Find("seconds") is MessagePackValue seconds ? Measure(seconds) : null,
        };

        private static Candidate Candidate(MessagePackValue value)
        {
            MessagePackMap map = value.AsMap();
            return new Candidate
            {
                Label = map.Get("label").AsString(),
                Title = (map.Find("title") ?? map.Get("label")).AsString(),
                Score = map.Get("score").AsFloat(),
                Angle = map.Find("angle")?.AsFloat(),
                Mirrored = map.Find("mirrored")?.AsBool() ?? false,
                Wire = map.Find("wire")?.AsBool() ?? false,
                Lines = map.Find("lines")?.AsArray(Polyline) ?? Array.Empty<Vector2[]>(),
            };
        }

        private static Ghost Ghost(MessagePackMap map) => new Ghost
        {
            Number = map.Get("number").AsLong(),
            Label = map.Get("label").AsString(),
            Title = map.Get("title").AsString(),
            Lines = map.Get("lines").AsArray(Polyline),
        };

        private static PanelGroup Group(MessagePackMap map) => new PanelGroup
        {
            Group = map.Get("group").AsLong(),
            Items = map.Get("items").AsArray(item => item.AsLong()),
            Box = Edges(map.Get("box")),
            Kind = map.Get("kind").AsString() switch { "symbol" => GroupKind.Symbol, "wire" => GroupKind.Wire, _ => GroupKind.Ink },
            Title = map.Find("title")?.AsString(),
            Score = map.Get("score").AsFloat(),
        };

        private static ListedBoard Board(MessagePackMap map) => new ListedBoard
        {
            Board = map.Get("board").AsString(),
            Items = map.Get("items").AsInt(),
            Members = map.Get("members").AsInt(),
            Locked = map.Get("locked").AsBool(),
        };

        private static ListedSymbol Symbol(MessagePackMap map) => new ListedSymbol
        {
            Label = map.Get("label").AsString(),
            Title = map.Get("title").AsString(),
            Lines = map.Get("lines").AsArray(Polyline),
            Taught = map.Get("taught").AsBool(),
        };

        private static Role Role(MessagePackValue value) => value.AsString() == "teacher" ? Wire.Role.Teacher : Wire.Role.Student;

        private static float[] Edges(MessagePackValue value) =>
            value.Count == 4 ? value.AsArray(Measure) : throw new InvalidDataException("a box has four edges");

        // Panels are laid out from these, and Unity refuses a mesh or a position that is not finite.
        private static float Measure(MessagePackValue value) =>
            float.IsNaN(value.AsFloat()) ? 0 : Math.Clamp(value.AsFloat(), -LargestMeasure, LargestMeasure);

        private static ListedLesson Lesson(MessagePackValue value)
        {
            MessagePackMap map = value.AsMap();
            return new ListedLesson
            {
                Lesson = map.Get("lesson").AsLong(),
                Label = map.Get("label").AsString(),
                Time = map.Get("time").AsLong(),
                Writer = map.Find("writer")?.AsString(),
            };
        }

        private static Vector2[] Polyline(MessagePackValue value) => value.AsArray(point =>
        {
            (MessagePackValue x, MessagePackValue y) = point.AsPair();
            return new Vector2(x.AsFloat(), y.AsFloat());
        });

        // This client's ids are strings; an integer, which the protocol allows too, is given in decimal.
        private static string Id(MessagePackMap map)
        {
            MessagePackValue? id = map.Find("id");
            return id?.Kind == MessagePackKind.Whole ? id.Value.AsLong().ToString(CultureInfo.InvariantCulture) : id?.AsString();
        }
    }
}
