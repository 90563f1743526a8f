namespace UnityEngine.XR.OpenXR
{
    public class OpenXRLoader : Management.XRLoader { }

    public class OpenXRSettings : ScriptableObject
    {
        public static extern OpenXRSettings GetSettingsForBuildTargetGroup(UnityEditor.BuildTargetGroup buildTargetGroup);
        public extern TFeature GetFeature<TFeature>() where TFeature : Features.OpenXRFeature;
    }
}

namespace UnityEngine.XR.OpenXR.Features
{
    public abstract class OpenXRFeature : ScriptableObject
    {
        public extern bool enabled { get; set; }
    }
}

namespace UnityEngine.XR.OpenXR.Features.Interactions
{
    public class HTCViveControllerProfile : OpenXRFeature { }

    public class OculusTouchControllerProfile : OpenXRFeature { }
}
