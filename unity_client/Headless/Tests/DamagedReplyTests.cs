using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Airglyph.Board;
using Airglyph.Pens;
using Airglyph.Tests;
using NUnit.Framework;
using static Airglyph.Wire.Tests.Fuzzing;

namespace Airglyph.Wire.Tests
{
    [TestFixture]
    [Category(Fuzzing.Category)]
    public class DamagedReplyTests
    {
        private const int RepliesToADesk = 150;

        private static readonly byte[][] Replies = GoldenVector.Read("valid").Where(vector => vector["kind"] == "reply").Select(vector => vector.Frame).ToArray();
        private static readonly WhiteboardAction[] Actions = (WhiteboardAction[])Enum.GetValues(typeof(WhiteboardAction));

        [Test]
        public void A_damaged_reply_is_refused_or_read() =>
            Run("messages", 20_000, random => Mutations.Damaged(random.Pick(Replies), random), frame => MessageDecoder.Decode(frame));

        /// <summary>Meanwhile the writer draws and clicks, so that hints are heard and dialogs are open.</summary>
        [Test]
        public void A_session_shows_whatever_decodes()
        {
            (Desk desk, int replies) = (null, 0);
            var (writer, versions) = (new Random(0), new Dictionary<BoardMesh, int>());
            Run("session", 1500, random => Mutations.WithOddValues(random.Pick(Replies), random), frame =>
            {
                if (replies++ % RepliesToADesk == 0)
                {
                    desk = new Desk(role: writer.Next(2) == 0 ? Role.Teacher : Role.Student);
                    versions.Clear();
                }
                Incoming message = MessageDecoder.Decode(frame);
                Act(desk, writer, message);
                if (message is Reply reply && desk.Link.Sent.Count > 0 && writer.Next(4) > 0)
                    reply.Id = desk.Link.Sent.Last().Id;
                desk.Push((message is EventBatch batch ? batch.Events : new[] { message }).Where(item => item != null).ToArray());
                if (message is Welcome && writer.Next(4) > 0)
                    desk.Push(new ReadyEvent());
                foreach (BoardMesh mesh in desk.Session.Meshes.Where(mesh => mesh.Version != versions.GetValueOrDefault(mesh)))
                {
                    versions[mesh] = mesh.Version;
                    ExpectDrawable(mesh);
                }
                Expect(desk.Session.Labels.All(label => label.Text != null && float.IsFinite(label.Size + label.Position.X + label.Position.Y)), "labels with a place");
            });
        }

        [TestCase(0.1f)]
        [TestCase(-5f)]
        [TestCase(float.NaN)]
        [TestCase(float.NegativeInfinity)]
        public void A_trial_is_shown_whatever_its_area(float right)
        {
            MessagePackWriter writer = new MessagePackWriter().MapHeader(3).Write("type").Write("events").Write("first").Write(1).Write("events")
                .ArrayHeader(1).MapHeader(11).Write("type").Write("prompt").Write("step").Write(1).Write("stage").Write("trial")
                .Write("title").Write("Pilot").Write("text").Write("Draw").Write("done").Write(0).Write("total").Write(2)
                .Write("practice").Write(false).Write("can_repeat").Write(false).Write("lines").ArrayHeader(0)
                .Write("area").ArrayHeader(4).Write(0).Write(0).Write(right).Write(1);
            var desk = new Desk();
            desk.Push(new Welcome { Board = "physics", Width = 2, Height = 1.5f, Study = "Pilot" }, new ResetEvent());
            desk.Push(((EventBatch)MessageDecoder.Decode(writer.ToArray())).Events.Single(), new ReadyEvent());
            Assert.That(desk.Says("1 of 2"), desk.Text);
            desk.Session.Meshes.ToList().ForEach(ExpectDrawable);
        }

        private static void Act(Desk desk, Random writer, Incoming coming)
        {
            desk.Session.Perform(coming switch
            {
                BoardList => WhiteboardAction.ShowBoards,
                LibraryList => WhiteboardAction.ShowLibraries,
                LessonList => WhiteboardAction.ShowLessons,
                _ => writer.Next(4) == 0 ? writer.Pick(Actions) : WhiteboardAction.None,
            });
            desk.Input.Time += writer.NextDouble();
            desk.Hold(writer.Next(2) == 0);
            Vector3 label = BoardFrame.LocalToBoard(writer.Pick(desk.Session.Labels).Position);
            desk.PointAt(writer.Next(2) == 0 ? new Vector2(label.X, label.Y) : new Vector2((float)writer.NextDouble(), (float)writer.NextDouble()));
        }

        private static void ExpectDrawable(BoardMesh mesh)
        {
            Expect(mesh.VertexCount <= BoardMesh.MaxVertices, "16-bit indices");
            for (int index = 0; index < mesh.VertexCount; index++)
                Expect(float.IsFinite(mesh.Vertices[index].X) && float.IsFinite(mesh.Vertices[index].Y), "finite vertices");
            for (int index = 0; index < mesh.IndexCount; index++)
                Expect((uint)mesh.Indices[index] < mesh.VertexCount, "indices of vertices");
        }
    }
}
