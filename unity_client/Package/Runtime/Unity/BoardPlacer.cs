using Airglyph.Pens;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Brings the board before the viewer, when the schedule or the writer asks for it.</summary>
    internal sealed class BoardPlacer
    {
        private readonly PlacementSchedule schedule = new PlacementSchedule();
        private readonly Transform board;

        public BoardPlacer(Transform board)
        {
            this.board = board;
        }

        public void Update(Camera viewer, in WhiteboardInput input, bool drawing)
        {
            switch (schedule.Next(input.Time, XrInput.TryReadHead(out _), XrInput.IsWorn, viewer.aspect, drawing))
            {
                case PlacementMove.BeforeHead:
                    Move(BoardPlacement.InFrontOf(input.Head));
                    break;
                case PlacementMove.FitOnScreen:
                    FitOnScreen(viewer);
                    break;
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
            var eye = viewer.transform;
            var offset = Vector3.Scale(BoardPlacement.Overview(viewer.fieldOfView, viewer.aspect).ToUnity(), board.lossyScale);
            board.SetPositionAndRotation(eye.position - (eye.rotation * offset), eye.rotation);
        }
    }
}
