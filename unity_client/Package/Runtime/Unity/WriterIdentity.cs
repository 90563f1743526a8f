using System;
using UnityEngine;

namespace Airglyph.Engine
{
    /// <summary>Who writes on this device, kept in PlayerPrefs. Saved at once, since a headset may quit without notice.</summary>
    internal static class WriterIdentity
    {
        private const string IdKey = "Airglyph.WriterId";
        private const string NameKey = "Airglyph.WriterName";

        /// <summary>The name last typed on the board's keyboard, or empty.</summary>
        public static string Name
        {
            get => PlayerPrefs.GetString(NameKey, "");
            set => Save(NameKey, value);
        }

        /// <summary>A random id, made on first use. It says nothing about the person or the device.</summary>
        public static string Id()
        {
            var id = PlayerPrefs.GetString(IdKey, "");
            if (id.Length == 0)
            {
                id = Guid.NewGuid().ToString("N");
                Save(IdKey, id);
            }

            return id;
        }

        private static void Save(string key, string value)
        {
            PlayerPrefs.SetString(key, value);
            PlayerPrefs.Save();
        }
    }
}
