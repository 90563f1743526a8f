using System.Collections.Generic;

namespace UnityEngine.XR.Management
{
    public abstract class XRLoader : ScriptableObject { }

    public sealed class XRManagerSettings : ScriptableObject
    {
        public extern IReadOnlyList<XRLoader> activeLoaders { get; }
    }

    public class XRGeneralSettings : ScriptableObject
    {
        public extern XRManagerSettings Manager { get; set; }
        public extern bool InitManagerOnStart { get; }
    }
}

namespace UnityEditor.XR.Management
{
    public class XRGeneralSettingsPerBuildTarget
    {
        public static extern UnityEngine.XR.Management.XRGeneralSettings XRGeneralSettingsForBuildTarget(BuildTargetGroup targetGroup);
    }
}
