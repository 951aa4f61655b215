using System;
using Lookback;

namespace InstantReplay
{
    // Makes a frame provider into a recorder's source.
    sealed class ProviderFrameSource : IFrameSource
    {
        readonly IFrameProvider _provider;
        FrameSink _sink;

        public ProviderFrameSource(IFrameProvider provider) => _provider = provider;

        public void Attach(FrameSink sink)
        {
            _sink = sink;
            _provider.OnFrameProvided += Submit;
        }

        public void Detach() => _provider.OnFrameProvided -= Submit;

        void Submit(IFrameProvider.Frame frame) => _sink.Submit(new Frame(frame.Texture)
        {
            Time = frame.Timestamp,
            Rows = frame.DataStartsAtTop ? RowOrder.TopFirst : RowOrder.BottomFirst,
            Commands = frame.CommandBuffer,
            ShowsScreen = frame.ShowsScreen,
            Camera = frame.Camera,
            Stack = frame.Stack,
        });
    }

    // Makes a sample provider into a recorder's source.
    sealed class ProviderSoundSource : ISoundSource
    {
        readonly IAudioSampleProvider _provider;
        SoundSink _sink;

        public ProviderSoundSource(IAudioSampleProvider provider) => _provider = provider;

        public void Attach(SoundSink sink)
        {
            _sink = sink;
            _provider.OnProvideAudioSamples += Submit;
        }

        public void Detach() => _provider.OnProvideAudioSamples -= Submit;

        void Submit(ReadOnlySpan<float> samples, int channels, int sampleRate, double timestamp) =>
            _sink.Submit(samples, channels, sampleRate, timestamp);
    }
}
