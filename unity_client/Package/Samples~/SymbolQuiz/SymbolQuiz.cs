using Airglyph.Engine;
using UnityEngine;

namespace Airglyph.Samples
{
    /// <summary>Add this to a whiteboard: it asks for one symbol after another, and keeps the score.</summary>
    [RequireComponent(typeof(Whiteboard))]
    public sealed class SymbolQuiz : MonoBehaviour
    {
        [SerializeField, Tooltip("The labels to ask for, from the server's library.")]
        private string[] labels = { "resistor", "capacitor", "diode", "battery", "ground" };

        private TextMesh prompt;
        private int asked;
        private int right;

        private void OnEnable()
        {
            prompt = new GameObject("Quiz prompt").AddComponent<TextMesh>();
            prompt.transform.SetParent(transform, false);
            prompt.transform.localPosition = new Vector3(0, 0.66f, -0.01f);
            prompt.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
            prompt.GetComponent<MeshRenderer>().sharedMaterial = prompt.font.material;
            prompt.richText = false;
            prompt.anchor = TextAnchor.MiddleCenter;
            prompt.fontSize = 64;
            prompt.characterSize = 0.012f;
            prompt.color = new Color32(28, 34, 46, 255);
            GetComponent<Whiteboard>().Events.symbolChosen.AddListener(Mark);
            Ask("");
        }

        private void OnDisable()
        {
            GetComponent<Whiteboard>().Events.symbolChosen.RemoveListener(Mark);
            if (prompt != null)
            {
                Destroy(prompt.gameObject);
            }
        }

        private void Mark(string chosen)
        {
            if (asked < labels.Length)
            {
                var correct = chosen == labels[asked++];
                right += correct ? 1 : 0;
                Ask(correct ? "Right. " : $"That was: {chosen}. ");
            }
        }

        private void Ask(string verdict) =>
            prompt.text = verdict + (asked < labels.Length ? $"Draw: {labels[asked]}" : $"Score: {right} of {asked}");
    }
}
