using System;
using Lookback;
using UnityEngine;

namespace InstantReplay
{
    // Runs one of Lookback's sources with no recorder, for a built-in provider. Main thread.
    sealed class SourceTap : IDisposable
    {
        Action _detach;

        public SourceTap(IFrameSource source, IFrameProvider.ProvideFrame raise)
        {
            var sink = new FrameSink(frame => raise(new IFrameProvider.Frame(frame.Texture,
                frame.Time ?? Time.unscaledTimeAsDouble, frame.Rows == RowOrder.TopFirst, frame.Commands)
            {
                Camera = frame.Camera,
                Stack = frame.Stack,
            }));
            Start(() => source.Attach(sink), source.Detach);
        }

        public SourceTap(ISoundSource source, IAudioSampleProvider.ProvideAudioSamples raise)
        {
            // Counted from here on, since the mixer's thread cannot read Unity's time.
            double next = Time.unscaledTimeAsDouble;
            var sink = new SoundSink((samples, channels, sampleRate) =>
            {
                double start = next;
                next += (double)samples.Length / channels / sampleRate;
                raise(samples, channels, sampleRate, start);
            });
            Start(() => source.Attach(sink), source.Detach);
        }

        public void Dispose()
        {
            Lifetime.PlayEnding.Remove(Dispose);
            _detach?.Invoke();
            _detach = null;
        }

        void Start(Action attach, Action detach)
        {
            if (!Application.isPlaying)
                return;
            GameLoop.Run();
            attach();
            _detach = detach;
            Lifetime.PlayEnding.Add(Dispose);
        }
    }
}
