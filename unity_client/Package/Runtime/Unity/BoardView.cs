using System;
using System.Collections.Generic;
using Airglyph.Board;
using Airglyph.Controls;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Airglyph.Engine
{
    /// <summary>Shows a session's meshes and labels under the board's transform, copying only what has changed.</summary>
    internal sealed class BoardView : IDisposable
    {
        private const int FontPixels = 64;

        // A TextMesh's em is characterSize * fontSize / 10 local units.
        private const float CharacterSizePerMetre = 10f / FontPixels;

        private readonly Scenery scenery;
        private readonly MeshCopier copier = new MeshCopier();
        private readonly List<ShownMesh> meshes = new List<ShownMesh>();
        private readonly List<TextMesh> texts = new List<TextMesh>();
        private readonly Font font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");

        // The font's own material ignores depth, and would show text through a game's walls.
        private readonly Material textMaterial = UnlitMaterial.Blended();
        private int? labelsVersion;

        public BoardView(Transform board)
        {
            scenery = new Scenery("Board", board);
        }

        public void Show(WhiteboardSession session)
        {
            for (var i = 0; i < session.Meshes.Count; i++)
            {
                Show(i, session.Meshes[i]);
            }

            if (labelsVersion != session.LabelsVersion)
            {
                labelsVersion = session.LabelsVersion;
                Show(session.Labels);
            }

            // Any text in the game can make the font rebuild its atlas.
            textMaterial.mainTexture = font.material.mainTexture;
        }

        public void Dispose()
        {
            scenery.Dispose();
            Object.Destroy(textMaterial);
        }

        private static TextAnchor AnchorOf(LabelAnchor anchor) => anchor switch
        {
            LabelAnchor.Left => TextAnchor.MiddleLeft,
            LabelAnchor.Right => TextAnchor.MiddleRight,
            _ => TextAnchor.MiddleCenter,
        };

        private void Show(int index, BoardMesh source)
        {
            if (index == meshes.Count)
            {
                var mesh = new Mesh { name = source.Name };
                mesh.MarkDynamic();
                meshes.Add(new ShownMesh { Mesh = mesh, Part = scenery.Add(source.Name, mesh) });
            }

            var shown = meshes[index];
            if (shown.Version != source.Version)
            {
                shown.Version = source.Version;
                copier.Copy(source, shown.Mesh);
            }

            shown.Part.SetActive(source.Visible && source.IndexCount > 0);
        }

        private void Show(IReadOnlyList<TextLabel> labels)
        {
            while (texts.Count < labels.Count)
            {
                texts.Add(NewText());
            }

            for (var i = 0; i < texts.Count; i++)
            {
                var text = texts[i];
                text.gameObject.SetActive(i < labels.Count);
                if (i < labels.Count)
                {
                    var label = labels[i];
                    text.transform.localPosition = label.Position.ToUnity();
                    text.characterSize = label.Size * CharacterSizePerMetre;
                    text.anchor = AnchorOf(label.Anchor);
                    text.color = label.Color.ToUnity();
                    text.text = label.Text;
                }
            }
        }

        private TextMesh NewText()
        {
            var part = scenery.Add("label");
            var renderer = scenery.AddRenderer<MeshRenderer>(part);
            var text = part.AddComponent<TextMesh>();
            text.richText = false;
            text.font = font;
            text.fontSize = FontPixels;
            renderer.sharedMaterial = textMaterial;
            return text;
        }

        private sealed class ShownMesh
        {
            public Mesh Mesh;
            public GameObject Part;
            public int? Version;
        }
    }
}
