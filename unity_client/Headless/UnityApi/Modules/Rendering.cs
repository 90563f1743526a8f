using System;
using System.Collections.Generic;
using Unity.Collections;

namespace UnityEngine
{
    public enum CameraClearFlags { SolidColor }

    public enum TextureFormat { RGBA32 }

    public enum RenderTextureFormat { ARGB32 }

    public enum RenderTextureReadWrite { Linear }

    public enum TextAnchor { MiddleLeft, MiddleCenter, MiddleRight }

    public sealed class Camera : Behaviour
    {
        public static extern Camera main { get; }
        public extern float aspect { get; set; }
        public extern float fieldOfView { get; set; }
        public extern float nearClipPlane { get; set; }
        public extern float farClipPlane { get; set; }
        public extern Rect pixelRect { get; set; }
        public extern Color backgroundColor { get; set; }
        public extern CameraClearFlags clearFlags { get; set; }
        public extern Ray ScreenPointToRay(Vector3 pos);
    }

    public sealed class Mesh : Object
    {
        public extern void Clear();
        public extern void MarkDynamic();
        public extern void SetVertices(List<Vector3> inVertices);
        public extern void SetColors(List<Color32> inColors);
        public extern void SetTriangles(List<int> triangles, int submesh, bool calculateBounds);
        public extern void SetTriangles(
            int[] triangles, int trianglesStart, int trianglesLength, int submesh, bool calculateBounds = true, int baseVertex = 0);
    }

    public sealed class MeshFilter : Component
    {
        public extern Mesh sharedMesh { get; set; }
    }

    public class Renderer : Component
    {
        public extern Material sharedMaterial { get; set; }
        public extern Rendering.ShadowCastingMode shadowCastingMode { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public sealed class LineRenderer : Renderer
    {
        public extern bool applyActiveColorSpace { get; set; }
        public extern bool useWorldSpace { get; set; }
        public extern int positionCount { get; set; }
        public extern float widthMultiplier { get; set; }
        public extern Color startColor { get; set; }
        public extern Color endColor { get; set; }
        public extern void SetPosition(int index, Vector3 position);
    }

    public sealed class Shader : Object { }

    public class Material : Object
    {
        public extern Material(Shader shader);
        public extern Texture mainTexture { get; set; }
        public extern int renderQueue { get; set; }
        public extern void SetFloat(string name, float value);
        public extern void SetMatrix(string name, Matrix4x4 value);
    }

    public sealed class Font : Object
    {
        public extern Material material { get; set; }
    }

    public sealed class TextMesh : Component
    {
        public extern string text { get; set; }
        public extern Font font { get; set; }
        public extern int fontSize { get; set; }
        public extern float characterSize { get; set; }
        public extern bool richText { get; set; }
        public extern TextAnchor anchor { get; set; }
        public extern Color color { get; set; }
    }

    public class Texture : Object { }

    public sealed class Texture2D : Texture
    {
        public extern Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear);
        public extern void ReadPixels(Rect source, int destX, int destY);
        public extern NativeArray<T> GetRawTextureData<T>() where T : struct;
    }

    public class RenderTexture : Texture
    {
        public extern RenderTexture(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite readWrite);
        public static extern RenderTexture active { get; set; }
    }

    public sealed class GL
    {
        public static extern Matrix4x4 GetGPUProjectionMatrix(Matrix4x4 proj, bool renderIntoTexture);
    }

    public class Graphics
    {
        public static extern void ExecuteCommandBuffer(Rendering.CommandBuffer buffer);
    }

    public sealed class SystemInfo
    {
        public static extern bool supportsAsyncGPUReadback { get; }
    }

    public static class ImageConversion
    {
        public static extern byte[] EncodeArrayToPNG(
            Array array, Experimental.Rendering.GraphicsFormat format, uint width, uint height, uint rowBytes = 0);
    }
}

namespace UnityEngine.Experimental.Rendering
{
    public enum GraphicsFormat { R8G8B8A8_UNorm }
}

namespace UnityEngine.Rendering
{
    public enum RenderQueue { Transparent }

    public enum ShadowCastingMode { Off }

    public struct RenderTargetIdentifier
    {
        public static extern implicit operator RenderTargetIdentifier(Texture tex);
    }

    public class CommandBuffer : IDisposable
    {
        public extern string name { get; set; }
        public extern void Clear();
        public extern void SetRenderTarget(RenderTargetIdentifier rt);
        public extern void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor);
        public extern void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int submeshIndex, int shaderPass);
        public extern void Dispose();
    }

    public struct AsyncGPUReadbackRequest
    {
        public extern bool hasError { get; }
        public extern NativeArray<T> GetData<T>(int layer = 0) where T : struct;
    }

    public static class AsyncGPUReadback
    {
        public static extern AsyncGPUReadbackRequest Request(
            Texture src, int mipIndex, TextureFormat dstFormat, Action<AsyncGPUReadbackRequest> callback = null);
        public static extern void WaitAllRequests();
    }
}
