using System.Numerics;

namespace Airglyph.Pens
{
    /// <summary>The two ways to draw without touching, from section 3.2 of Cecotti et al.</summary>
    public enum PenMode
    {
        /// <summary>C1: ink lands where the controller points.</summary>
        Ray,

        /// <summary>C2: ink lands straight ahead of the controller, whichever way it points.</summary>
        Planar,
    }

    public enum AimState
    {
        /// <summary>Tracking is lost, or a pose or the board's frame is not valid.</summary>
        Untracked,

        /// <summary>The writer is behind the board.</summary>
        Behind,

        /// <summary>The ray is parallel to the board or points away from it.</summary>
        Averted,

        /// <summary>The pen meets the board's plane outside the surface.</summary>
        BesideBoard,

        OnBoard,
    }

    /// <summary>Where a pen meets the board's plane. Everything here is in board space.</summary>
    public readonly struct PenAim
    {
        /// <summary>How far a hand may sink through the surface, which it cannot feel, and still draw.</summary>
        public const float MaxDepth = 0.3f;

        // The sine of one degree. A flatter ray turns a tremor into metres of ink.
        private const float MinIncidence = 0.0175f;

        internal PenAim(AimState state)
        {
            State = state;
            Point = default;
        }

        internal PenAim(Vector2 point)
        {
            State = !float.IsFinite(point.LengthSquared()) ? AimState.Untracked
                : BoardFrame.Contains(point) ? AimState.OnBoard
                : AimState.BesideBoard;
            Point = State == AimState.Untracked ? default : point;
        }

        public AimState State { get; }

        /// <summary>Zero unless <see cref="MeetsPlane"/>.</summary>
        public Vector2 Point { get; }

        public bool MeetsPlane => State == AimState.OnBoard || State == AimState.BesideBoard;

        /// <summary>C1, for a direction of unit length.</summary>
        public static PenAim Cast(Vector3 origin, Vector3 direction)
        {
            if (origin.Z > MaxDepth)
            {
                return new PenAim(AimState.Behind);
            }

            if (direction.Z < MinIncidence)
            {
                return new PenAim(AimState.Averted);
            }

            Vector3 hit = origin - (direction * (origin.Z / direction.Z));
            return new PenAim(new Vector2(hit.X, hit.Y));
        }

        /// <summary>C2.</summary>
        public static PenAim Project(Vector3 tip) => Cast(tip, Vector3.UnitZ);
    }
}
