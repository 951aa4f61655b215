namespace Lookback
{
    /// <summary>
    /// Gives sound to one recorder at a time, which calls it on the main thread. Implement it for middleware
    /// with a mixer of its own.
    /// </summary>
    public interface ISoundSource
    {
        /// <summary>Starts giving sound to <paramref name="sink"/>.</summary>
        void Attach(SoundSink sink);

        /// <summary>Stops. The sink now ignores sound, so there is no need to wait for the mixer's thread.</summary>
        void Detach();
    }
}
