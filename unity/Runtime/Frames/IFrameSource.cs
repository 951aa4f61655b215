namespace Lookback
{
    /// <summary>Gives frames to one recorder at a time, which calls it on the main thread.</summary>
    public interface IFrameSource
    {
        /// <summary>Starts giving frames to <paramref name="sink"/>.</summary>
        void Attach(FrameSink sink);

        /// <summary>Stops, and frees what <see cref="Attach"/> made. The sink now ignores frames.</summary>
        void Detach();
    }
}
