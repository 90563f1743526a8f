using System.Collections.Generic;
using UnityEditor;
#if AIRGLYPH_XR_MANAGEMENT
using UnityEditor.XR.Management;
#endif
#if AIRGLYPH_XR_MANAGEMENT && AIRGLYPH_OPENXR
using System.Linq;
using UnityEngine.XR.OpenXR;
using UnityEngine.XR.OpenXR.Features;
using UnityEngine.XR.OpenXR.Features.Interactions;
#endif

namespace Airglyph.Editor
{
    /// <summary>Finds what a project lacks for drawing with a headset. It changes no setting.</summary>
    internal static class XrSetup
    {
        private const string SettingsPage = "Project Settings > XR Plug-in Management";

        /// <summary>One instruction for each missing step, for the active build target.</summary>
        public static List<string> MissingSteps()
        {
            var steps = new List<string>();
            var group = BuildPipeline.GetBuildTargetGroup(EditorUserBuildSettings.activeBuildTarget);
#if AIRGLYPH_XR_MANAGEMENT
            CheckPlugIn(group, steps);
#else
            steps.Add($"Install XR Plug-in Management, then tick OpenXR, in {SettingsPage}.");
#endif
            if (group == BuildTargetGroup.Android && !PlayerSettings.Android.forceInternetPermission)
            {
                steps.Add("Set Internet Access to Require in Project Settings > Player > Other Settings.");
            }

            return steps;
        }

#if AIRGLYPH_XR_MANAGEMENT
        private static void CheckPlugIn(BuildTargetGroup group, List<string> steps)
        {
            var settings = XRGeneralSettingsPerBuildTarget.XRGeneralSettingsForBuildTarget(group);
            if (settings == null || settings.Manager == null || settings.Manager.activeLoaders.Count == 0)
            {
                steps.Add($"Tick OpenXR for {group} in {SettingsPage}.");
                return;
            }

            if (!settings.InitManagerOnStart)
            {
                steps.Add($"Tick Initialize XR on Startup in {SettingsPage}.");
            }

#if AIRGLYPH_OPENXR
            if (settings.Manager.activeLoaders.Any(loader => loader is OpenXRLoader))
            {
                var openXr = OpenXRSettings.GetSettingsForBuildTargetGroup(group);
                if (group == BuildTargetGroup.Standalone)
                {
                    CheckProfile<HTCViveControllerProfile>(openXr, "HTC Vive Controller Profile", steps);
                }

                CheckProfile<OculusTouchControllerProfile>(openXr, "Oculus Touch Controller Profile", steps);
            }
#endif
        }
#endif

#if AIRGLYPH_XR_MANAGEMENT && AIRGLYPH_OPENXR
        private static void CheckProfile<TProfile>(OpenXRSettings settings, string title, List<string> steps)
            where TProfile : OpenXRFeature
        {
            var profile = settings == null ? null : settings.GetFeature<TProfile>();
            if (profile == null || !profile.enabled)
            {
                steps.Add($"Add the {title} to the interaction profiles in {SettingsPage} > OpenXR.");
            }
        }
#endif
    }
}
