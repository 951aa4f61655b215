using System.Collections.Generic;
using UnityEngine;

namespace Lookback
{
    /// <summary>
    /// Hides its RectTransform in the clips of every recorder, and leaves the screen alone. It follows the rectangle in
    /// every canvas mode. Where the rectangle's place in a frame cannot be worked out, the whole frame is hidden.
    /// </summary>
    [AddComponentMenu("Lookback/Redaction"), RequireComponent(typeof(RectTransform))]
    public sealed class Redaction : MonoBehaviour
    {
        internal static readonly List<Redaction> Enabled = new();

        /// <summary>What the clip shows instead. Alpha is ignored.</summary>
        [ColorUsage(false)]
        public Color Color = Color.black;

        /// <summary>Hides this much more on each side, in the rectangle's own units, for shadows and bloom.</summary>
        [Min(0), Tooltip("Hides this much more on each side, for shadows and bloom.")]
        public float Padding;

        /// <summary>
        /// Set it if textures that the rectangle is drawn or copied into are never in the recording, or are hidden by other means.
        /// Otherwise the whole frame is hidden while such a camera sees it.
        /// </summary>
        [Tooltip("Unless this is set, the whole frame is hidden while a camera draws this into a texture.")]
        public bool IgnoreOtherTextures;

        internal bool HasWarned { get; set; }

        void OnEnable() => Enabled.Add(this);

        void OnDisable() => Enabled.Remove(this);
    }
}
