using System;

namespace Lookback
{
    /// <summary>Where an <see cref="IFrameSource"/> puts its frames. Use it on the main thread.</summary>
    public sealed class FrameSink
    {
        readonly Action<Frame> _forward;
        FrameCapture _capture;

        internal FrameSink(FrameCapture capture) => _capture = capture;

        // One with no recorder, which hands every frame on.
        internal FrameSink(Action<Frame> forward) => _forward = forward;

        /// <summary>
        /// Whether a frame would be used now. It is false while paused and between the clip's frames, so ask
        /// before any work to make one.
        /// </summary>
        public bool WantsFrame => _capture?.WantsFrame() ?? _forward != null;

        /// <summary>Offers a frame, and returns whether it was taken.</summary>
        public bool Submit(in Frame frame)
        {
            _forward?.Invoke(frame);
            return _capture?.Submit(frame) ?? _forward != null;
        }

        internal void SubmitScreen() => _capture?.SubmitScreen();

        internal void Close() => _capture = null;
    }
}
