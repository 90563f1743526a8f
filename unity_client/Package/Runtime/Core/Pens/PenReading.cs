using System.Numerics;
using Airglyph.Wire;

namespace Airglyph.Pens
{
    /// <summary>One frame's input, brought into board space.</summary>
    internal readonly struct PenReading
    {
        public PenReading(in WhiteboardInput input, PenMode mode, double seconds)
        {
            BoardFrame board = input.Board;
            bool mouse = input.Kind == InputKind.Mouse;
            bool tracked = !mouse && input.Tracked && input.Controller.IsValid && board.IsValid;
            Seconds = seconds;
            Kind = mouse ? PenKind.Mouse : mode == PenMode.Planar ? PenKind.Planar : PenKind.Ray;
            Controller = tracked ? board.WorldToBoard(input.Controller) : default;
            Head = tracked && input.Head.IsValid ? board.WorldToBoard(input.Head) : default;
            if (mouse && board.IsValid)
            {
                Vector3 origin = board.WorldToBoard(input.MouseOrigin);
                Ink = Ray = origin.Z > 0
                    ? new PenAim(AimState.Behind)
                    : PenAim.Cast(origin, board.DirectionToBoard(input.MouseDirection));
            }
            else if (!tracked || Head.Position.Z > 0)
            {
                Ink = Ray = new PenAim(tracked ? AimState.Behind : AimState.Untracked);
            }
            else
            {
                Ray = PenAim.Cast(Controller.Position, Controller.Forward);
                Ink = Kind == PenKind.Planar ? PenAim.Project(Controller.Position) : Ray;
            }
        }

        public double Seconds { get; }

        public PenKind Kind { get; }

        /// <summary>Where ink would land.</summary>
        public PenAim Ink { get; }

        /// <summary>Where the controller points, whichever pen is in use.</summary>
        public PenAim Ray { get; }

        /// <summary>Not valid for a mouse or without tracking.</summary>
        public RigidPose Controller { get; }

        /// <summary>Not valid where the controller is not, or where there is no head.</summary>
        public RigidPose Head { get; }
    }
}
