namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public static extern implicit operator Vector2(Vector3 v);
        public static extern implicit operator Vector3(Vector2 v);
    }

    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 zero { get; }
        public static extern Vector3 Scale(Vector3 a, Vector3 b);
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a, Vector3 b);
        public static extern Vector3 operator *(Vector3 a, float d);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public extern Quaternion(float x, float y, float z, float w);
        public extern Vector3 eulerAngles { get; set; }
        public static extern Quaternion Euler(float x, float y, float z);
        public static extern Quaternion operator *(Quaternion lhs, Quaternion rhs);
        public static extern Vector3 operator *(Quaternion rotation, Vector3 point);
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;
        public extern Pose(Vector3 position, Quaternion rotation);
    }

    public struct Ray
    {
        public extern Vector3 origin { get; set; }
        public extern Vector3 direction { get; set; }
    }

    public struct Rect
    {
        public extern Rect(float x, float y, float width, float height);
        public extern bool Contains(Vector2 point);
    }

    public struct Matrix4x4
    {
        public static extern Matrix4x4 identity { get; }
        public static extern Matrix4x4 Ortho(float left, float right, float bottom, float top, float zNear, float zFar);
    }

    public struct Mathf
    {
        public static extern float Min(float a, float b);
    }

    public struct Color
    {
        public static extern Color white { get; }
    }

    public struct Color32
    {
        public extern Color32(byte r, byte g, byte b, byte a);
        public static extern Color32 Lerp(Color32 a, Color32 b, float t);
        public static extern implicit operator Color(Color32 c);
    }
}
