namespace Airglyph
{
    /// <summary>What a host does with the board in one frame.</summary>
    public enum PlacementMove
    {
        Stay,

        /// <summary>Put it at <see cref="BoardPlacement.InFrontOf"/> the head.</summary>
        BeforeHead,

        /// <summary>Put it where the camera has its <see cref="BoardPlacement.Overview"/>.</summary>
        FitOnScreen,
    }

    /// <summary>
    /// Decides when the board moves by itself: to fit the window until a headset is tracked, then before
    /// the head when that headset first appears and when it is first put on. It never moves under a stroke.
    /// </summary>
    public sealed class PlacementSchedule
    {
        /// <summary>How long the board follows the head, whose first poses jump while the tracking origin is being set.</summary>
        public const double SettleSeconds = 0.75;

        private bool wasTracked;
        private bool wasWorn;
        private float fittedAspect;
        private double followUntil = double.NegativeInfinity;

        /// <param name="time">Seconds on a steady clock.</param>
        /// <param name="tracked">A headset has a pose in this frame.</param>
        /// <param name="worn">It is on a head, or cannot tell. Counts only while it is tracked.</param>
        /// <param name="aspect">The view's width over its height. A collapsed window's is ignored.</param>
        /// <param name="drawing">A stroke is under way. It ends any following, and other moves wait for it.</param>
        public PlacementMove Next(double time, bool tracked, bool worn, float aspect, bool drawing)
        {
            if (drawing)
            {
                followUntil = double.NegativeInfinity;
                return PlacementMove.Stay;
            }

            if (tracked && (!wasTracked || (worn && !wasWorn)))
            {
                wasTracked = true;
                wasWorn = worn;
                followUntil = time + SettleSeconds;
            }

            if (wasTracked)
            {
                return time < followUntil ? PlacementMove.BeforeHead : PlacementMove.Stay;
            }

            if (aspect == fittedAspect || !float.IsFinite(aspect) || aspect <= 0)
            {
                return PlacementMove.Stay;
            }

            fittedAspect = aspect;
            return PlacementMove.FitOnScreen;
        }
    }
}
