using System;

namespace InstantReplay
{
    /// <summary>Gives a session its sound.</summary>
    public interface IAudioSampleProvider : IDisposable
    {
        /// <summary>Takes interleaved samples. The time is the first one's, in seconds on a clock of the provider's choice.</summary>
        public delegate void ProvideAudioSamples(ReadOnlySpan<float> samples, int channels, int sampleRate,
            double timestamp);

        /// <summary>Raise it for each block, from one thread at a time.</summary>
        event ProvideAudioSamples OnProvideAudioSamples;
    }
}
