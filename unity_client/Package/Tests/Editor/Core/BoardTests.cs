using System;
using System.Linq;
using System.Numerics;
using Airglyph.Board;
using Airglyph.Wire;
using NUnit.Framework;

namespace Airglyph.Tests
{
    [TestFixture]
    public class BoardTests
    {
        [Test]
        public void Pending_ink_settled_ink_symbols_and_others_ink_look_different()
        {
            var desk = new Desk();
            desk.Push(Desk.Put(1, 0.1f, pending: true), Desk.Put(2, 0.2f), Desk.Put(3, 0.3f, label: "diode"), Desk.Put(4, 0.4f, writer: "you", pending: true));
            Assert.That(new[] { 0.1f, 0.2f, 0.3f, 0.4f }.Select(y => desk.InkAt(0.6f, y).Single()).Distinct().Count(), Is.EqualTo(4));
        }

        [Test]
        public void The_old_board_stays_until_a_large_snapshot_is_whole_which_takes_several_frames()
        {
            var desk = new Desk();
            desk.Push(Desk.Put(1, 0.1f));
            desk.BeginSnapshot();
            desk.Push(Enumerable.Range(1, 400).Select(item => Desk.Put(item, item == 1 ? 0.2f : 1)).Append<Incoming>(new ReadyEvent()).ToArray());
            int frames = 0;
            for (; !desk.Session.IsReady && frames < 100; frames++)
            {
                Assert.That((desk.InkAt(0.6f, 0.1f).Count, desk.InkAt(0.6f, 0.2f).Count), Is.EqualTo((1, 0)));
                desk.Frames();
            }

            Assert.That(frames, Is.InRange(3, 20));
            Assert.That((desk.InkAt(0.6f, 0.1f).Count, desk.InkAt(0.6f, 0.2f).Count), Is.EqualTo((0, 1)));
        }

        [TestCase("reset put ready done")]
        [TestCase("reset ready put done")]
        [TestCase("reset put done ready")]
        [TestCase("done reset put ready")]
        [TestCase("reset put done welcome reset put ready")]
        public void Ink_drawn_while_the_server_is_away_is_seen_exactly_once_in_every_frame(string script)
        {
            var desk = new Desk();
            desk.Link.Status = new LinkStatus(LinkState.Away, "connection refused");
            desk.Draw(0.5f);
            Assert.That(desk.Says("Server away (1 stroke waiting): connection refused"), desk.Text);
            string id = desk.Strokes.Single().Id;
            desk.Link.Status = new LinkStatus(LinkState.Connected);
            foreach (string step in ("welcome " + script).Split(' '))
            {
                desk.Push(step switch
                {
                    "welcome" => new Welcome(),
                    "reset" => new ResetEvent(),
                    "put" => Desk.Put(1, 0.5f, id, pending: true),
                    "ready" => new ReadyEvent(),
                    _ => (Incoming)new Done { Id = id },
                });
                Assert.That(desk.InkAt(0.6f, 0.5f).Count, Is.EqualTo(1), step);
            }

            Assert.That(desk.Session.IsSettled);
            Assert.That(desk.Link.Sent.Count, Is.EqualTo(1));
        }

        [Test]
        public void A_refused_stroke_goes_and_the_status_line_says_why()
        {
            var desk = new Desk();
            desk.Draw(0.5f);
            desk.Push(new ErrorReply { Id = desk.Strokes.Single().Id, Code = "too_large", Message = "The board is full" });
            Assert.That(desk.InkAt(0.6f, 0.5f), Is.Empty);
            Assert.That(desk.Says("The board is full"));
        }

        [Test]
        public void A_stroke_that_finds_the_outbox_full_is_kept_and_no_more_is_begun()
        {
            var desk = new Desk();
            desk.Link.Full = true;
            desk.Draw(0.5f);
            desk.Draw(0.6f);
            Assert.That((desk.InkAt(0.6f, 0.5f).Count, desk.InkAt(0.6f, 0.6f).Count), Is.EqualTo((1, 0)));
            Assert.That(desk.Says("Too much is waiting"));
            desk.Link.Full = false;
            desk.Frames(2);
            Assert.That(desk.Strokes.Length, Is.EqualTo(1));
        }

        [TestCase("finished", 1)]
        [TestCase("abandoned", 0)]
        [TestCase("disconnected", 0)]
        public void Another_members_stroke_is_shown_live_until_it_ends(string ending, int copies)
        {
            var desk = new Desk();
            desk.Push(
                new LiveEvent { Writer = "you", Stroke = "s", Points = new[] { new Vector2(0.5f, 0.5f) } },
                new LiveEvent { Writer = "you", Stroke = "s", Start = 9, Points = new[] { new Vector2(0.7f, 0.5f) } });
            Assert.That(desk.InkAt(0.6f, 0.5f).Count, Is.EqualTo(1));
            desk.Link.Status = ending == "disconnected" ? new LinkStatus(LinkState.Away) : desk.Link.Status;
            desk.Push(ending == "finished" ? Desk.Put(1, 0.5f, "s", "you")
                : (Incoming)new LiveEndEvent { Writer = ending == "abandoned" ? "you" : "someone else", Stroke = "s" });
            Assert.That(desk.InkAt(0.6f, 0.5f).Count, Is.EqualTo(copies));
        }

        [Test]
        public void Adding_or_removing_a_stroke_changes_one_mesh_of_a_full_board()
        {
            Desk desk = FullBoard();
            foreach (Incoming change in new Incoming[] { Desk.Put(9000, 0.1f), new RemoveEvent { Item = 777 } })
            {
                BoardMesh[] ink = desk.Session.Meshes.Where(mesh => mesh.Name == "ink").ToArray();
                int[] before = ink.Select(mesh => mesh.Version).ToArray();
                desk.Push(change);
                Assert.That(ink.Length, Is.GreaterThan(10));
                Assert.That(ink.Where((mesh, index) => mesh.Version != before[index]).Count(), Is.EqualTo(1));
            }
        }

        [Test]
        public void A_steady_drawing_frame_allocates_nothing()
        {
            Desk desk = FullBoard();
            desk.Trace(0.2f, 0.2f, 0.3f, 0.2f);
            int labels = desk.Session.LabelsVersion;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 3000; frame++)
            {
                desk.PointAt(new Vector2(0.3f + (frame * 0.0005f), 0.2f + (frame % 7 * 0.004f)));
                desk.Frames();
            }

            Assert.That(GC.GetAllocatedBytesForCurrentThread() - before, Is.EqualTo(0));
            Assert.That(desk.Session.IsDrawing);
            Assert.That(desk.Session.LabelsVersion, Is.EqualTo(labels));
        }

        [Test]
        public void Random_edits_and_snapshots_leave_exactly_the_servers_items_on_show()
        {
            var random = new Random(7);
            var desk = new Desk();
            var present = new bool[100];
            for (int step = 1; step <= 2000; step++)
            {
                int item = random.Next(present.Length);
                present[item] = random.Next(3) > 0;
                desk.Push(present[item] ? Desk.Put(item, item * 0.01f) : (Incoming)new RemoveEvent { Item = item });
                if (step % 300 == 0)
                {
                    desk.BeginSnapshot();
                    desk.Push(Enumerable.Range(0, present.Length).Where(kept => present[kept])
                        .Select(kept => Desk.Put(kept, kept * 0.01f)).Append<Incoming>(new ReadyEvent()).ToArray());
                }
            }

            Assert.That(present.Select((_, item) => desk.InkAt(0.6f, item * 0.01f).Count).ToArray(), Is.EqualTo(present.Select(shown => shown ? 1 : 0).ToArray()));
            Assert.That(desk.Session.Meshes.Count, Is.LessThan(12), "meshes are reused");
        }

        [Test]
        public void One_huge_item_is_spread_over_meshes_that_fit_sixteen_bit_indices()
        {
            var desk = new Desk();
            Vector2[] zigzag = Enumerable.Range(0, 20_000).Select(index => new Vector2(index % 2, index / 20_000f)).ToArray();
            desk.Push(new PutEvent { Lines = new[] { Array.Empty<Vector2>(), new[] { new Vector2(float.NaN) }, zigzag } });
            Assert.That(desk.Session.Meshes.Select(mesh => mesh.VertexCount), Is.All.LessThan(BoardMesh.MaxVertices));
            Assert.That(desk.InkAt(zigzag.Last().X, zigzag.Last().Y), Is.Not.Empty);
        }

        [Test]
        public void A_screenshot_shows_only_this_writers_pending_ink()
        {
            var desk = new Desk();
            ScreenshotRequest request = null;
            desk.Session.ScreenshotRequested += asked => request = asked;
            desk.Push(Desk.Put(1, 0.1f, pending: true), Desk.Put(2, 0.2f), Desk.Put(3, 0.3f, label: "diode"), Desk.Put(4, 0.4f, writer: "you", pending: true));
            desk.Push(new CaptureEvent { Ticket = 5 }, new RemoveEvent { Item = 1 });
            bool[] dark = new[] { 0.1f, 0.2f, 0.3f, 0.4f }.Select(y => Desk.ColorsAt(request.Meshes, new Vector2(0.6f, y)).Min(color => color.G) < 200).ToArray();
            Assert.That(dark, Is.EqualTo(new[] { true, false, false, false }));
            desk.Session.SendScreenshot(request.Ticket, new byte[] { 1 });
            Assert.That(((ScreenshotChange)desk.Link.Sent.Single()).Ticket, Is.EqualTo(5));
        }

        private static Desk FullBoard()
        {
            var desk = new Desk();
            desk.Push(Enumerable.Range(0, 2000).Select(item => (Incoming)Desk.Put(item, 1)).ToArray());
            desk.Frames(100);
            Assert.That(desk.Session.Items.Count, Is.EqualTo(2000));
            return desk;
        }
    }
}
