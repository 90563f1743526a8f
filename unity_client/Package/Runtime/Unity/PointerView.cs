using System;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Shows the beam, and a marker pen where the controller is.</summary>
    internal sealed class PointerView : IDisposable
    {
        private readonly Scenery scenery;
        private readonly LineRenderer line;
        private readonly GameObject marker;

        public PointerView(Transform board)
        {
            scenery = new Scenery("Pointer", board);
            line = scenery.AddRenderer<LineRenderer>(scenery.Add("beam"));
            line.useWorldSpace = true;
            line.positionCount = 2;
            line.widthMultiplier = 0.003f;
#if UNITY_6000_3_OR_NEWER
            // The shader converts colours for a Linear project; converted twice, the beam would be too dark.
            line.applyActiveColorSpace = false;
#endif
            marker = scenery.Add("marker", new BoxMesh()
                .Add(new Vector3(0, 0, -0.085f), new Vector3(0.026f, 0.026f, 0.13f), new Color32(70, 78, 94, 255))
                .Add(new Vector3(0, 0, -0.01f), new Vector3(0.01f, 0.01f, 0.02f), new Color32(20, 92, 214, 255))
                .Build());
        }

        public void Show(in PointerBeam beam, in WhiteboardInput input, bool withMarker)
        {
            line.gameObject.SetActive(beam.Visible);
            if (beam.Visible)
            {
                line.SetPosition(0, beam.Start.ToUnity());
                line.SetPosition(1, beam.End.ToUnity());
                line.startColor = line.endColor = beam.Color.ToUnity();
            }

            var held = withMarker && input.Tracked && input.Controller.IsValid && input.Board.IsValid;
            marker.SetActive(held);
            if (held)
            {
                // The marker keeps its size on a board of any scale.
                scenery.Root.localScale = (System.Numerics.Vector3.One / input.Board.Scale).ToUnity();
                marker.transform.SetPositionAndRotation(input.Controller.Position.ToUnity(), input.Controller.Rotation.ToUnity());
            }
        }

        public void Dispose() => scenery.Dispose();
    }
}
