using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

namespace Airglyph.Engine
{
    /// <summary>
    /// Moves a camera with the headset, in a scene that has no XR rig of its own. The camera's parent is the
    /// tracking space, and is raised to eye height where the headset does not know the floor.
    /// </summary>
    [AddComponentMenu("Airglyph/Tracked Head")]
    [DefaultExecutionOrder(-100)]
    [DisallowMultipleComponent]
    public sealed class TrackedHead : MonoBehaviour
    {
        /// <summary>Metres above the floor, until a headset says otherwise.</summary>
        public const float EyeHeight = 1.6f;

        private readonly List<XRInputSubsystem> subsystems = new List<XRInputSubsystem>();
        private bool askedForFloor;

        private void OnEnable() => Application.onBeforeRender += FollowHeadset;

        private void OnDisable() => Application.onBeforeRender -= FollowHeadset;

        private void Update()
        {
            if (!XrInput.TryReadHead(out _))
            {
                askedForFloor = false;
                return;
            }

            SubsystemManager.GetSubsystems(subsystems);
            var knowsFloor = false;
            foreach (var subsystem in subsystems)
            {
                if (!askedForFloor)
                {
                    subsystem.TrySetTrackingOriginMode(TrackingOriginModeFlags.Floor);
                }

                knowsFloor |= subsystem.GetTrackingOriginMode() == TrackingOriginModeFlags.Floor;
            }

            askedForFloor = true;
            if (transform.parent != null)
            {
                var origin = transform.parent.localPosition;
                transform.parent.localPosition = new Vector3(origin.x, knowsFloor ? 0 : EyeHeight, origin.z);
            }

            FollowHeadset();
        }

        private void FollowHeadset()
        {
            if (XrInput.TryReadHead(out var head))
            {
                transform.SetLocalPositionAndRotation(head.position, head.rotation);
            }
        }
    }
}
