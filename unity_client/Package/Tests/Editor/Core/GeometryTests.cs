using System;
using System.Linq;
using System.Numerics;
using Airglyph.Pens;
using Airglyph.Wire;
using NUnit.Framework;

namespace Airglyph.Tests
{
    [TestFixture]
    public class GeometryTests
    {
        [Test]
        public void The_top_left_corner_is_the_origin_and_y_grows_downward()
        {
            var turned = new BoardFrame(new Vector3(5, 1, 0), Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2), new Vector3(2));
            Assert.That(Vector3.Distance(turned.BoardToWorld(Vector3.Zero), new Vector3(5, 2.5f, 2)), Is.LessThan(1e-5));
            Assert.That(Vector3.Distance(turned.WorldToBoard(new Vector3(3, -0.5f, -2)), new Vector3(2, 1.5f, -1)), Is.LessThan(1e-5));
        }

        [TestCase(InputKind.Controller)]
        [TestCase(InputKind.Mouse)]
        public void A_ray_lands_where_it_points_on_a_board_at_any_pose_and_scale(InputKind kind)
        {
            var random = new Random(1);
            var desk = new Desk();
            desk.Input.Kind = kind;
            desk.Input.Head = default;
            for (int trial = 0; trial < 500; trial++)
            {
                desk.Input.Board = AnyBoard(random);
                Vector2 target = AnyPoint(random);
                desk.PointAt(target);
                desk.Frames();
                Assert.That(Vector2.Distance(desk.Session.Aim.Point, target), Is.LessThan(1e-3));
            }
        }

        [Test]
        public void The_planar_pen_lands_ahead_of_the_hand_whichever_way_it_points()
        {
            var random = new Random(2);
            var desk = new Desk();
            desk.Session.Settings.Pen = PenMode.Planar;
            desk.Input.Head = default;
            for (int trial = 0; trial < 500; trial++)
            {
                desk.Input.Board = AnyBoard(random);
                Vector2 target = AnyPoint(random);
                Vector3 hand = desk.Input.Board.BoardToWorld(new Vector3(target, Between(random, -2, 0.25f)));
                desk.Input.Controller = new RigidPose(hand, AnyRotation(random));
                desk.Frames();
                Assert.That(Vector2.Distance(desk.Session.Aim.Point, target), Is.LessThan(1e-4));
            }
        }

        [Test]
        public void The_recorded_poses_reproduce_the_raw_points()
        {
            var random = new Random(3);
            var desk = new Desk();
            for (int trial = 0; trial < 200; trial++)
            {
                desk.Input.Board = AnyBoard(random);
                desk.Input.Head = new RigidPose(desk.Input.Board.BoardToWorld(new Vector3(1, 0.5f, -1.5f)), AnyRotation(random));
                desk.Click(AnyPoint(random));
                StrokeChange stroke = desk.Strokes[trial];
                BoardPose pose = stroke.Controller.Single();
                Vector3 aim = Vector3.Transform(Vector3.UnitZ, pose.Rotation);
                Vector3 hit = pose.Position - (aim * pose.Position.Z / aim.Z);
                Assert.That(Vector3.Distance(hit, new Vector3(stroke.Raw.Single(), 0)), Is.LessThan(1e-3));
                Assert.That(Vector3.Distance(stroke.Head.Single().Position, new Vector3(1, 0.5f, -1.5f)), Is.LessThan(1e-3));
            }
        }

        [Test]
        public void The_board_is_placed_upright_ahead_of_the_head_even_when_it_looks_up_or_down()
        {
            var random = new Random(4);
            for (int trial = 0; trial < 300; trial++)
            {
                float yaw = Between(random, -3, 3);
                float pitch = trial % 3 == 0 ? Between(random, -1.5f, 1.5f) : (trial % 3 == 1 ? 1 : -1) * MathF.PI / 2;
                var head = new RigidPose(new Vector3(1, 1.7f, 2), Quaternion.CreateFromYawPitchRoll(yaw, pitch, 0));
                RigidPose board = BoardPlacement.InFrontOf(head, 2);
                var ahead = new Vector3(MathF.Sin(yaw), 0, MathF.Cos(yaw));
                Assert.That(Vector3.Distance(board.Position, head.Position + (2 * ahead)), Is.LessThan(1e-3));
                Assert.That(Vector3.Distance(board.Forward, ahead), Is.LessThan(1e-3));
            }
        }

        [TestCase(16f / 9)]
        [TestCase(0.6f)]
        public void All_text_is_in_the_overview_and_within_forty_degrees_of_a_headset(float aspect)
        {
            var desk = new Desk();
            desk.Offer();
            Vector3 camera = BoardPlacement.Overview(90, aspect);
            foreach (Vector3 position in desk.Session.Labels.Select(label => label.Position))
            {
                Vector3 seen = position - camera;
                Assert.That(MathF.Max(MathF.Abs(seen.X) / aspect, MathF.Abs(seen.Y)), Is.LessThan(seen.Z));
                Assert.That(position.Length() / BoardPlacement.DefaultDistance, Is.LessThan(Math.Tan(40 * Math.PI / 180)));
            }
        }

        [Test]
        public void Ink_covers_every_line_with_its_corners_and_ends_and_nothing_far_from_it()
        {
            var random = new Random(5);
            var desk = new Desk();
            for (int trial = 0; trial < 60; trial++)
            {
                var line = new Vector2[trial % 10 == 0 ? 300 : 1 + (trial % 12)];
                line[0] = new Vector2(1, 0.75f);
                float angle = 0;
                for (int index = 1; index < line.Length; index++)
                {
                    angle += random.Next(3) == 0 ? Between(random, -3.2f, 3.2f) : Between(random, -0.3f, 0.3f);
                    line[index] = line[index - 1] + (Spoke(angle) * (random.Next(8) == 0 ? 0 : Between(random, 0.001f, 0.03f)));
                }

                desk.Push(new PutEvent { Item = 1, Lines = new[] { line } });
                foreach (Vector2 near in line.Select(point => point + (0.0028f * Spoke(Between(random, 0, 7)))))
                {
                    Assert.That(desk.InkAt(near.X, near.Y), Is.Not.Empty);
                }

                foreach (var mesh in desk.Session.Meshes.Where(mesh => mesh.Name == "ink"))
                {
                    foreach (Vector3 vertex in mesh.Vertices.Take(mesh.VertexCount).Select(BoardFrame.LocalToBoard))
                    {
                        Assert.That(line.Min(point => Vector2.Distance(point, new Vector2(vertex.X, vertex.Y))), Is.LessThan(0.0055));
                    }
                }
            }
        }

        private static Vector2 Spoke(float angle) => new Vector2(MathF.Cos(angle), MathF.Sin(angle));

        private static float Between(Random random, float low, float high) => low + ((high - low) * (float)random.NextDouble());

        private static Vector2 AnyPoint(Random random) => new Vector2(Between(random, 0.01f, 1.99f), Between(random, 0.01f, 1.49f));

        private static Quaternion AnyRotation(Random random) =>
            Quaternion.CreateFromYawPitchRoll(Between(random, -3, 3), Between(random, -3, 3), Between(random, -3, 3));

        private static BoardFrame AnyBoard(Random random) => new BoardFrame(
            new Vector3(Between(random, -9, 9), Between(random, -9, 9), Between(random, -9, 9)),
            AnyRotation(random),
            new Vector3(Between(random, 0.3f, 3) * (random.Next(5) == 0 ? -1 : 1), Between(random, 0.3f, 3), Between(random, 0.3f, 3)));
    }
}
