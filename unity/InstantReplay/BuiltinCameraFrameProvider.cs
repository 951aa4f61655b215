using System;
using Lookback;
using UnityEngine;

namespace InstantReplay
{
    /// <summary>A camera of the built-in render pipeline. Use it on the main thread.</summary>
    public class BuiltinCameraFrameProvider : IFrameProvider
    {
        readonly SourceTap _tap;

        /// <summary>Starts watching that camera. With null it follows Camera.main.</summary>
        public BuiltinCameraFrameProvider(Camera camera) =>
            _tap = new SourceTap(new CameraFrameSource(camera), frame => OnFrameProvided?.Invoke(frame));

        /// <inheritdoc/>
        public event IFrameProvider.ProvideFrame OnFrameProvided;

        /// <summary>Leaves the camera as it was.</summary>
        public void Dispose()
        {
            _tap.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
