namespace Lookback.Tests
{
    // Hands its sinks to the test, and keeps them after it is detached, as a careless source would.
    sealed class ManualSource : IFrameSource, ISoundSource
    {
        public FrameSink Frames { get; private set; }
        public SoundSink Sound { get; private set; }
        public int Attached { get; private set; }

        public void Attach(FrameSink sink) => (Frames, Attached) = (sink, Attached + 1);

        public void Attach(SoundSink sink) => (Sound, Attached) = (sink, Attached + 1);

        public void Detach() => Attached--;
    }
}
