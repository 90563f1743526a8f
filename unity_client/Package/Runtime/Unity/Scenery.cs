using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Airglyph.Engine
{
    /// <summary>A branch of the scene made while playing. Disposing it frees its objects, meshes and material.</summary>
    internal sealed class Scenery : IDisposable
    {
        private readonly Material material = UnlitMaterial.Solid();
        private readonly List<Mesh> meshes = new List<Mesh>();
        private readonly GameObject root;

        public Scenery(string name, Transform parent)
        {
            root = Child(name, parent);
        }

        public Transform Root => root.transform;

        public GameObject Add(string name) => Child(name, Root);

        /// <summary>Shows a mesh in its vertex colours, and takes ownership of it.</summary>
        public GameObject Add(string name, Mesh mesh)
        {
            meshes.Add(mesh);
            var part = Add(name);
            part.AddComponent<MeshFilter>().sharedMesh = mesh;
            AddRenderer<MeshRenderer>(part);
            return part;
        }

        public TRenderer AddRenderer<TRenderer>(GameObject part) where TRenderer : Renderer
        {
            var renderer = part.AddComponent<TRenderer>();
            renderer.sharedMaterial = material;
            renderer.shadowCastingMode = ShadowCastingMode.Off;
            return renderer;
        }

        public void Dispose()
        {
            Object.Destroy(root);
            Object.Destroy(material);
            foreach (var mesh in meshes)
            {
                Object.Destroy(mesh);
            }
        }

        private static GameObject Child(string name, Transform parent)
        {
            var child = new GameObject(name) { layer = parent.gameObject.layer };
            child.transform.SetParent(parent, false);
            return child;
        }
    }
}
