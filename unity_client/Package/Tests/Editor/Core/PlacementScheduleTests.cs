using NUnit.Framework;

namespace Airglyph.Tests
{
    [TestFixture]
    public class PlacementScheduleTests
    {
        private PlacementSchedule schedule;

        [SetUp]
        public void Start() => schedule = new PlacementSchedule();

        [Test]
        public void Without_a_headset_the_board_is_fitted_once_for_each_window_shape()
        {
            Assert.That(Desktop(1.5f), Is.EqualTo(PlacementMove.FitOnScreen));
            Assert.That(Desktop(1.5f), Is.EqualTo(PlacementMove.Stay));
            Assert.That(Desktop(2), Is.EqualTo(PlacementMove.FitOnScreen));
        }

        [TestCase(0f)]
        [TestCase(float.NaN)]
        [TestCase(float.PositiveInfinity)]
        public void A_collapsed_window_moves_nothing(float aspect)
        {
            Desktop(1.5f);
            Assert.That(Desktop(aspect), Is.EqualTo(PlacementMove.Stay));
        }

        [Test]
        public void The_board_follows_a_new_headset_until_it_has_settled()
        {
            Desktop(1.5f);
            Assert.That(Headset(10, worn: true), Is.EqualTo(PlacementMove.BeforeHead));
            Assert.That(Headset(10.7, worn: true), Is.EqualTo(PlacementMove.BeforeHead));
            Assert.That(Headset(10.8, worn: true), Is.EqualTo(PlacementMove.Stay));
        }

        [Test]
        public void Only_the_first_putting_on_brings_the_board_again()
        {
            Assert.That(Headset(0, worn: false), Is.EqualTo(PlacementMove.BeforeHead));
            Assert.That(Headset(5, worn: false), Is.EqualTo(PlacementMove.Stay));
            Assert.That(Headset(10, worn: true), Is.EqualTo(PlacementMove.BeforeHead));
            Assert.That(Headset(15, worn: false), Is.EqualTo(PlacementMove.Stay));
            Assert.That(Headset(20, worn: true), Is.EqualTo(PlacementMove.Stay));
        }

        [Test]
        public void Losing_and_regaining_tracking_moves_nothing()
        {
            Headset(0, worn: true);
            Assert.That(schedule.Next(5, false, false, 2, false), Is.EqualTo(PlacementMove.Stay));
            Assert.That(Headset(10, worn: true), Is.EqualTo(PlacementMove.Stay));
        }

        [Test]
        public void A_move_waits_for_the_stroke_to_end()
        {
            Assert.That(Headset(0, worn: true, drawing: true), Is.EqualTo(PlacementMove.Stay));
            Assert.That(Headset(5, worn: true), Is.EqualTo(PlacementMove.BeforeHead));
        }

        [Test]
        public void A_stroke_ends_the_following_so_that_the_next_one_lines_up()
        {
            Headset(0, worn: true);
            Headset(0.1, worn: true, drawing: true);
            Assert.That(Headset(0.3, worn: true), Is.EqualTo(PlacementMove.Stay));
        }

        private PlacementMove Desktop(float aspect) => schedule.Next(0, false, false, aspect, false);

        private PlacementMove Headset(double time, bool worn, bool drawing = false) => schedule.Next(time, true, worn, 1, drawing);
    }
}
