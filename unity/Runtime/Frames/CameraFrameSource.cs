using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>A camera of the built-in render pipeline, after its image effects and without overlay UI.</summary>
    public sealed class CameraFrameSource : IFrameSource
    {
        readonly Camera _camera;
        FrameSink _sink;
        CameraTap _tap;

        /// <summary>Makes a source of that camera. With null it follows Camera.main from scene to scene.</summary>
        public CameraFrameSource(Camera camera = null) => _camera = camera;

        /// <inheritdoc/>
        public void Attach(FrameSink sink)
        {
            _sink = SourceSlot.Claim(_sink, sink);
            if (GraphicsSettings.currentRenderPipeline != null)
                Messages.Warn("A camera source gets no frames under a scriptable render pipeline. Record the screen, or use the URP renderer feature.");
            GameLoop.Tick.Add(Follow);
            Follow();
        }

        /// <inheritdoc/>
        public void Detach()
        {
            GameLoop.Tick.Remove(Follow);
            RemoveTap();
            _sink = null;
        }

        void Follow()
        {
            Camera camera = _camera is null ? Camera.main : _camera;
            if (camera != null && _tap != null && _tap.gameObject == camera.gameObject)
                return;
            RemoveTap();
            if (camera == null)
                return;
            _tap = camera.gameObject.AddComponent<CameraTap>();
            _tap.hideFlags = HideFlags.HideInInspector;
            _tap.Sink = _sink;
        }

        void RemoveTap()
        {
            if (_tap != null)
            {
                _tap.Sink = null;
                Object.Destroy(_tap);
            }
            _tap = null;
        }
    }
}
