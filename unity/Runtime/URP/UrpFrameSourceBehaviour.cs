using UnityEngine;

namespace Lookback.URP
{
    /// <summary>Beside a <see cref="RecorderBehaviour"/>, has it record a <see cref="UrpFrameSource"/>.</summary>
    [AddComponentMenu("Lookback/URP Frame Source")]
    public sealed class UrpFrameSourceBehaviour : MonoBehaviour, IFrameSource
    {
        /// <summary>The base camera, or null to follow Camera.main. It is read when recording starts.</summary>
        [Tooltip("Optional: the base camera, instead of the main one.")]
        public Camera Camera;

        UrpFrameSource _source;

        /// <inheritdoc/>
        public void Attach(FrameSink sink)
        {
            _source ??= new UrpFrameSource(Camera != null ? Camera : null);
            _source.Attach(sink);
        }

        /// <inheritdoc/>
        public void Detach()
        {
            _source?.Detach();
            _source = null;
        }
    }
}
