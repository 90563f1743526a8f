using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading.Tasks;
using Airglyph.Pens;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Airglyph.Engine
{
    /// <summary>
    /// Turns ink into a 1024x768 PNG without stalling a frame. The ink is drawn by a command buffer and never
    /// enters the scene: no camera can see it, and nothing in the scene can get into the picture.
    /// </summary>
    internal sealed class ScreenshotRecorder : IDisposable
    {
        private const int Width = ScreenshotRequest.PixelWidth;
        private const int Height = ScreenshotRequest.PixelHeight;

        private readonly Material material = new Material(Resources.Load<Shader>("Airglyph/Screenshot"));
        private readonly CommandBuffer commands = new CommandBuffer { name = "Airglyph screenshot" };

        // Linear here means "no conversion": the ink's sRGB bytes reach the PNG as they are, in either colour space.
        private readonly RenderTexture target =
            new RenderTexture(Width, Height, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear);

        private readonly Queue<(long Ticket, Task<byte[]> Png)> encoding = new Queue<(long, Task<byte[]>)>();
        private readonly ConcurrentBag<byte[]> sparePixels = new ConcurrentBag<byte[]>();
        private readonly MeshCopier copier = new MeshCopier();
        private int reading;
        private bool disposed;

        /// <summary>Draws the request's meshes, each over the one before, and starts reading the picture back.</summary>
        public void Begin(ScreenshotRequest screenshot)
        {
            const float Right = BoardFrame.Width / 2;
            const float Top = BoardFrame.Height / 2;
            var ticket = screenshot.Ticket;
            var projection = Matrix4x4.Ortho(-Right, Right, -Top, Top, -1, 1);
            material.SetMatrix("_AirglyphBoardToClip", GL.GetGPUProjectionMatrix(projection, true));
            commands.Clear();
            commands.SetRenderTarget(target);
            commands.ClearRenderTarget(false, true, Color.white);
            foreach (var source in screenshot.Meshes)
            {
                var mesh = new Mesh();
                copier.Copy(source, mesh);
                commands.DrawMesh(mesh, Matrix4x4.identity, material, 0, 0);

                // Unity destroys it at the end of the frame, after the commands have run.
                Object.Destroy(mesh);
            }

            var previous = RenderTexture.active;
            Graphics.ExecuteCommandBuffer(commands);
            if (SystemInfo.supportsAsyncGPUReadback)
            {
                reading++;
                AsyncGPUReadback.Request(target, 0, TextureFormat.RGBA32, request => Collect(ticket, request));
            }
            else
            {
                ReadNow(ticket);
            }

            RenderTexture.active = previous;
        }

        /// <summary>Takes the oldest finished screenshot. A failed encoding is thrown here, once.</summary>
        public bool TryTake(out long ticket, out byte[] png)
        {
            if (encoding.Count == 0 || !encoding.Peek().Png.IsCompleted)
            {
                (ticket, png) = (0, null);
                return false;
            }

            var finished = encoding.Dequeue();
            (ticket, png) = (finished.Ticket, finished.Png.GetAwaiter().GetResult());
            return true;
        }

        public void Dispose()
        {
            disposed = true;
            if (reading > 0)
            {
                // No callback may outlive a domain reload. This waits for one GPU frame at most.
                AsyncGPUReadback.WaitAllRequests();
            }

            commands.Dispose();
            Object.Destroy(target);
            Object.Destroy(material);
        }

        private void Collect(long ticket, AsyncGPUReadbackRequest request)
        {
            reading--;
            if (disposed)
            {
                return;
            }

            if (!request.hasError)
            {
                Encode(ticket, request.GetData<byte>());
            }
            else if (reading == 0)
            {
                // With no later request under way, the texture still holds this picture.
                ReadNow(ticket);
            }
        }

        // Stalls the frame: only for a GPU that cannot read back asynchronously.
        private void ReadNow(long ticket)
        {
            var previous = RenderTexture.active;
            var copy = new Texture2D(Width, Height, TextureFormat.RGBA32, false, true);
            RenderTexture.active = target;
            copy.ReadPixels(new Rect(0, 0, Width, Height), 0, 0);
            RenderTexture.active = previous;
            Encode(ticket, copy.GetRawTextureData<byte>());
            Object.Destroy(copy);
        }

        // Rows are bottom-up on every graphics API, which is what the encoder expects.
        private void Encode(long ticket, NativeArray<byte> rows)
        {
            var pixels = sparePixels.TryTake(out var spare) ? spare : new byte[Width * Height * 4];
            rows.CopyTo(pixels);
            encoding.Enqueue((ticket, Task.Run(() =>
            {
                var png = ImageConversion.EncodeArrayToPNG(pixels, GraphicsFormat.R8G8B8A8_UNorm, Width, Height);
                sparePixels.Add(pixels);
                return png;
            })));
        }
    }
}
