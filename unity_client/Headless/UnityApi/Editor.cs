using System;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEditor
{
    public enum BuildTarget { }

    public enum BuildTargetGroup { Standalone, Android }

    public sealed class MenuItem : Attribute
    {
        public extern MenuItem(string itemName);
        public extern MenuItem(string itemName, bool isValidateFunction);
    }

    public sealed class AssetDatabase
    {
        public static extern string GenerateUniqueAssetPath(string path);
    }

    public class BuildPipeline
    {
        public static extern BuildTargetGroup GetBuildTargetGroup(BuildTarget platform);
    }

    public sealed class EditorApplication
    {
        public static extern bool isPlayingOrWillChangePlaymode { get; }
    }

    public class EditorUserBuildSettings
    {
        public static extern BuildTarget activeBuildTarget { get; }
    }

    public class EditorUtility
    {
        public static extern bool DisplayDialog(string title, string message, string ok);
    }

    public sealed class PlayerSettings
    {
        public class Android
        {
            public static extern bool forceInternetPermission { get; set; }
        }
    }

    public sealed class Selection
    {
        public static extern GameObject activeGameObject { get; set; }
    }
}

namespace UnityEditor.SceneManagement
{
    public enum NewSceneSetup { EmptyScene }

    public enum NewSceneMode { Single }

    public sealed class EditorSceneManager
    {
        public static extern Scene NewScene(NewSceneSetup setup, NewSceneMode mode);
        public static extern bool SaveScene(Scene scene, string dstScenePath);
        public static extern bool SaveCurrentModifiedScenesIfUserWantsTo();
    }
}
