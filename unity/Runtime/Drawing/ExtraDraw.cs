using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>
    /// Draws an overlay of its own after its camera. That is part of the game's picture: later cameras and overlay
    /// canvases cover it, and a recording of the screen shows it.
    /// </summary>
    [AddComponentMenu("Lookback/Extra Draw")]
    public sealed class ExtraDraw : CameraDrawing
    {
        /// <summary>What it draws into, or null for the camera's target.</summary>
        [Tooltip("Optional: what to draw into, instead of the camera's target.")]
        public RenderTexture Target;

        /// <summary>What it draws. An <see cref="OverlayLayer"/> joins it through <see cref="OverlayLayer.DrawnBy"/>.</summary>
        public Overlay Overlay { get; } = new();

        private protected override bool Record(CommandBuffer commands, RenderTexture target) =>
            commands.DrawOverlay(Overlay, Target != null ? Target : target);

        void OnDestroy() => Overlay.Dispose();
    }
}
