namespace Lookback
{
    /// <summary>Where an <see cref="IFrameSource"/> puts its frames. Use it on the main thread.</summary>
    public sealed class FrameSink
    {
        FrameCapture _capture;

        internal FrameSink(FrameCapture capture) => _capture = capture;

        /// <summary>
        /// Whether a frame would be used now. It is false while paused and between the clip's frames, so ask
        /// before any work to make one.
        /// </summary>
        public bool WantsFrame => _capture != null && _capture.WantsFrame();

        /// <summary>Offers a frame, and returns whether it was taken.</summary>
        public bool Submit(in Frame frame) => _capture != null && _capture.Submit(frame);

        internal void SubmitScreen() => _capture?.SubmitScreen();

        internal void Close() => _capture = null;
    }
}
