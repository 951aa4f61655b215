using System;
using Lookback;
using UnityEngine;

namespace InstantReplay
{
    /// <summary>Unity's final mix. Make it and dispose of it on the main thread; its event comes on the mixer's.</summary>
    public class UnityAudioSampleProvider : IAudioSampleProvider
    {
        readonly SourceTap _tap;

        /// <summary>Follows whichever listener is enabled, from scene to scene.</summary>
        public UnityAudioSampleProvider() : this(null)
        {
        }

        /// <summary>Listens at that listener.</summary>
        public UnityAudioSampleProvider(AudioListener listener) =>
            _tap = new SourceTap(new ListenerSoundSource(listener),
                (samples, channels, sampleRate, timestamp) => OnProvideAudioSamples?.Invoke(samples, channels, sampleRate, timestamp));

        /// <inheritdoc/>
        public event IAudioSampleProvider.ProvideAudioSamples OnProvideAudioSamples;

        /// <summary>Leaves the listener as it was.</summary>
        public void Dispose()
        {
            _tap.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
