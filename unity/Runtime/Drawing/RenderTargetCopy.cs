using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>After its camera, draws all of one render target over a rectangle of another, or of itself.</summary>
    [AddComponentMenu("Lookback/Render Target Copy")]
    public sealed class RenderTargetCopy : CameraDrawing
    {
        /// <summary>What it copies, or null for the camera's target.</summary>
        [Tooltip("Optional: what to copy, instead of the camera's target.")]
        public RenderTexture Source;

        /// <summary>What it draws into, or null for the camera's target.</summary>
        [Tooltip("Optional: what to draw into, instead of the camera's target.")]
        public RenderTexture Destination;

        /// <summary>In shares of the destination, from its top left.</summary>
        [Tooltip("In shares of the destination, from its top left.")]
        public Rect Area = new(0.5f, 0, 0.5f, 0.5f);

        /// <summary>Whether to scale without filtering.</summary>
        public bool Nearest;

        private protected override bool Record(CommandBuffer commands, RenderTexture target)
        {
            RenderTexture destination = Destination != null ? Destination : target;
            var into = new RenderTarget(destination);
            int left = Pixel(Area.x, into.Width), top = Pixel(Area.y, into.Height);
            var area = new RectInt(left, top, Pixel(Area.x + Area.width, into.Width) - left, Pixel(Area.y + Area.height, into.Height) - top);
            if (!float.IsFinite(Area.x + Area.y + Area.width + Area.height)
                || !commands.CopyRenderTarget(Source != null ? Source : target, destination, area, Nearest))
                return false;
            // `target` may be a texture of Unity's that stands in for the camera's own.
            RenderTexture own = GetComponent<Camera>().targetTexture;
            if (Source == null)
                RecentCopies.Add(own, Destination != null ? Destination : own);
            return true;
        }

        static int Pixel(float share, int side) => (int)MathF.Round(Math.Clamp(share, -64, 64) * side);
    }
}
