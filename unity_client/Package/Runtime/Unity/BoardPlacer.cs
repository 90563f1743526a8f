using Airglyph.Pens;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Brings the board before the viewer: at the start, when a headset appears, and when it is first put on.</summary>
    internal sealed class BoardPlacer
    {
        // A headset's first poses jump while its tracking origin is being set.
        private const double SettleSeconds = 0.75;

        private readonly Transform board;
        private bool hadHeadset;
        private bool wasWorn;
        private float aspect;
        private double followUntil = double.NegativeInfinity;

        public BoardPlacer(Transform board)
        {
            this.board = board;
        }

        public void Update(Camera viewer, in WhiteboardInput input)
        {
            var hasHeadset = hadHeadset || XrInput.TryReadHead(out _);
            var worn = wasWorn || XrInput.IsWorn;
            if (hasHeadset != hadHeadset || worn != wasWorn)
            {
                followUntil = input.Time + SettleSeconds;
            }

            (hadHeadset, wasWorn) = (hasHeadset, worn);
            if (input.Time < followUntil)
            {
                Move(BoardPlacement.InFrontOf(input.Head));
            }
            else if (!hasHeadset && viewer.aspect != aspect)
            {
                FitOnScreen(viewer);
            }
        }

        public void Recentre(Camera viewer, RigidPose beforeHead)
        {
            if (viewer == null || XrInput.HasHeadset)
            {
                Move(beforeHead);
            }
            else
            {
                FitOnScreen(viewer);
            }
        }

        private void Move(RigidPose pose) => board.SetPositionAndRotation(pose.Position.ToUnity(), pose.Rotation.ToUnity());

        private void FitOnScreen(Camera viewer)
        {
            aspect = viewer.aspect;
            var eye = viewer.transform;
            var offset = Vector3.Scale(BoardPlacement.Overview(viewer.fieldOfView, aspect).ToUnity(), board.lossyScale);
            board.SetPositionAndRotation(eye.position - (eye.rotation * offset), eye.rotation);
        }
    }
}
