namespace InstantReplay
{
    /// <summary>Leaves the sound out of a session's clips.</summary>
    public class NullAudioSampleProvider : IAudioSampleProvider
    {
        /// <summary>One that every session may share and dispose.</summary>
        public static NullAudioSampleProvider Instance { get; } = new NullAudioSampleProvider();

        /// <summary>Never raised.</summary>
        public event IAudioSampleProvider.ProvideAudioSamples OnProvideAudioSamples
        {
            add { }
            remove { }
        }

        /// <summary>It holds nothing.</summary>
        public void Dispose() => System.GC.SuppressFinalize(this);
    }
}
