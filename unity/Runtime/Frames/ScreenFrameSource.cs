namespace Lookback
{
    /// <summary>The screen as the player sees it, with all UI, in any render pipeline.</summary>
    public sealed class ScreenFrameSource : IFrameSource
    {
        FrameSink _sink;

        /// <inheritdoc/>
        public void Attach(FrameSink sink)
        {
            _sink = SourceSlot.Claim(_sink, sink);
            GameLoop.EndOfFrame.Add(Capture);
        }

        /// <inheritdoc/>
        public void Detach()
        {
            GameLoop.EndOfFrame.Remove(Capture);
            _sink = null;
        }

        void Capture() => _sink.SubmitScreen();
    }
}
