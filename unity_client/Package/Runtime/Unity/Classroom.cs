using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>A plain room, built while playing. It follows the whiteboard, so that the board is always on its front wall.</summary>
    [AddComponentMenu("Airglyph/Classroom")]
    [DefaultExecutionOrder(100)]
    [DisallowMultipleComponent]
    public sealed class Classroom : MonoBehaviour
    {
        private const float Width = 7;
        private const float Depth = 8;
        private const float Height = 3.4f;

        // From the board's centre to just under its candidates. The floor gives way to a seated writer's board.
        private const float Clearance = 1.2f;

        [SerializeField, Tooltip("The board that hangs on the front wall.")]
        private Whiteboard whiteboard;

        private Scenery room;

        /// <summary>Adds a room, a tracked camera and a whiteboard to the open scene, in the editor or while playing.</summary>
        public static Classroom Create()
        {
            var classroom = new GameObject("Classroom").AddComponent<Classroom>();
            var trackingSpace = Child("Tracking Space", classroom.transform, new Vector3(0, TrackedHead.EyeHeight, 0));
            var head = Child("Head", trackingSpace.transform, Vector3.zero);
            head.tag = "MainCamera";
            var camera = head.AddComponent<Camera>();
            camera.nearClipPlane = 0.05f;
            camera.farClipPlane = 30;
            camera.clearFlags = CameraClearFlags.SolidColor;
            camera.backgroundColor = new Color32(28, 34, 46, 255);
            head.AddComponent<AudioListener>();
            head.AddComponent<TrackedHead>();
            var ahead = new Vector3(0, TrackedHead.EyeHeight, BoardPlacement.DefaultDistance);
            classroom.whiteboard = Child("Whiteboard", classroom.transform, ahead).AddComponent<Whiteboard>();
            return classroom;
        }

        private static GameObject Child(string name, Transform parent, Vector3 position)
        {
            var child = new GameObject(name);
            child.transform.SetParent(parent, false);
            child.transform.localPosition = position;
            return child;
        }

        // The origin is on the floor under the board, and the room lies towards -z.
        private static Mesh BuildRoom()
        {
            const float Thickness = 0.1f;
            const float Front = 0.02f;
            const float Middle = Front - (Depth / 2);
            var wall = new Color32(222, 218, 206, 255);
            var boxes = new BoxMesh()
                .Add(new Vector3(0, -Thickness / 2, Middle), new Vector3(Width, Thickness, Depth), new Color32(132, 112, 90, 255))
                .Add(new Vector3(0, Height, Middle), new Vector3(Width, Thickness, Depth), new Color32(236, 236, 232, 255));
            for (var side = -1; side <= 1; side += 2)
            {
                boxes.Add(new Vector3(0, Height / 2, Middle + (side * (Depth + Thickness) / 2)), new Vector3(Width, Height, Thickness), wall);
                boxes.Add(new Vector3(side * Width / 2, Height / 2, Middle), new Vector3(Thickness, Height, Depth), wall);
                for (var row = 0; row < 3; row++)
                {
                    var z = -3.6f - (1.5f * row);
                    AddDesk(boxes, side * 1.5f, z);
                    boxes.Add(new Vector3(side * Width / 2, 1.9f, z + 1), new Vector3(0.14f, 1.3f, 1.1f), new Color32(200, 230, 255, 255));
                }
            }

            return boxes.Build();
        }

        private static void AddDesk(BoxMesh boxes, float x, float z)
        {
            boxes.Add(new Vector3(x, 0.73f, z), new Vector3(1.4f, 0.04f, 0.6f), new Color32(196, 164, 120, 255));
            for (var side = -1; side <= 1; side += 2)
            {
                boxes.Add(new Vector3(x + (side * 0.64f), 0.355f, z), new Vector3(0.04f, 0.71f, 0.5f), new Color32(96, 102, 114, 255));
            }
        }

        private void OnEnable()
        {
            room = new Scenery("Room", transform);
            room.Add("walls and desks", BuildRoom());
        }

        private void OnDisable() => room?.Dispose();

        private void LateUpdate()
        {
            if (whiteboard != null)
            {
                var centre = whiteboard.transform.position;
                var floor = Mathf.Min(transform.position.y, centre.y - Clearance);
                var heading = Quaternion.Euler(0, whiteboard.transform.rotation.eulerAngles.y, 0);
                room.Root.SetPositionAndRotation(new Vector3(centre.x, floor, centre.z), heading);
            }
        }
    }
}
