using System;
using Lookback.URP;
using UnityEngine;

namespace InstantReplay.UniversalRP
{
    /// <summary>A URP camera whose renderer has Lookback's Frame Source Feature. Use it on the main thread.</summary>
    public class RendererFeatureFrameProvider : IFrameProvider
    {
        readonly SourceTap _tap;

        /// <summary>Starts watching that camera. With null it follows Camera.main.</summary>
        public RendererFeatureFrameProvider(Camera camera) =>
            _tap = new SourceTap(new UrpFrameSource(camera), frame => OnFrameProvided?.Invoke(frame));

        /// <inheritdoc/>
        public event IFrameProvider.ProvideFrame OnFrameProvided;

        /// <summary>Stops watching.</summary>
        public void Dispose()
        {
            _tap.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
