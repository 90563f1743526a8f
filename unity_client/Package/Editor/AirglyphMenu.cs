using Airglyph.Engine;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Airglyph.Editor
{
    /// <summary>The items under Tools > Airglyph.</summary>
    internal static class AirglyphMenu
    {
        private const string CreateItem = "Tools/Airglyph/Create Classroom Scene";
        private const string ScenePath = "Assets/Airglyph Classroom.unity";

        [MenuItem(CreateItem)]
        private static void CreateClassroomScene()
        {
            if (!EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo())
            {
                return;
            }

            var scene = EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            Selection.activeGameObject = Classroom.Create().gameObject;
            var path = AssetDatabase.GenerateUniqueAssetPath(ScenePath);
            Report(EditorSceneManager.SaveScene(scene, path)
                ? $"Saved {path}. Start the server (airglyph serve) and press Play.\n\n"
                : $"The scene is open, but could not be saved as {path}.\n\n");
        }

        [MenuItem(CreateItem, true)]
        private static bool CanCreateClassroomScene() => !EditorApplication.isPlayingOrWillChangePlaymode;

        [MenuItem("Tools/Airglyph/Check XR Set-up")]
        private static void CheckXrSetup() => Report("");

        // The steps also go to the Console, where they stay readable while the settings are changed.
        private static void Report(string opening)
        {
            var steps = XrSetup.MissingSteps();
            var advice = "No missing XR set-up was found.";
            if (steps.Count > 0)
            {
                advice = "The mouse needs no set-up. For a headset:\n- " + string.Join("\n- ", steps);
                Debug.LogWarning("Airglyph: " + advice);
            }

            EditorUtility.DisplayDialog("Airglyph", opening + advice, "OK");
        }
    }
}
