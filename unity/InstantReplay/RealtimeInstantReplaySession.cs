using System;
using System.IO;
using System.Threading.Tasks;
using Lookback;
using UnityEngine;

namespace InstantReplay
{
    /// <summary>
    /// Keeps the newest footage from its construction on, and exports it once. Make it on the main thread; any
    /// thread may do the rest.
    /// </summary>
    public class RealtimeInstantReplaySession : IDisposable
    {
        readonly Session _session;
        readonly string _temporaryFolder = Application.temporaryCachePath;
        volatile SessionState _state = SessionState.Recording;

        /// <summary>Starts recording. Where it cannot, it tells the console and <paramref name="onException"/>.</summary>
        /// <param name="options">The clip's size and quality, and how much is kept.</param>
        /// <param name="frameProvider">Null is the screen.</param>
        /// <param name="disposeFrameProvider">Whether disposing of the session disposes of that too.</param>
        /// <param name="audioSampleProvider">Null is the AudioListener.</param>
        /// <param name="disposeAudioSampleProvider">Likewise.</param>
        /// <param name="onException">Called once, on the main thread, if recording stops working.</param>
        public RealtimeInstantReplaySession(in RealtimeEncodingOptions options, IFrameProvider frameProvider = null,
            bool disposeFrameProvider = true, IAudioSampleProvider audioSampleProvider = null,
            bool disposeAudioSampleProvider = true, Action<Exception> onException = null)
        {
            _session = new Session(Translation.ForReplay(options), frameProvider, disposeFrameProvider,
                audioSampleProvider, disposeAudioSampleProvider, onException);
        }

        /// <summary>Whether <see cref="Pause"/> is in force.</summary>
        public bool IsPaused => _session.IsPaused;

        internal Recorder Recorder => _session.Recorder;

        /// <summary>Where it is in its one use.</summary>
        public SessionState State => _state == SessionState.Recording && _session.IsStopped ? SessionState.Invalid : _state;

        /// <summary>Starts recording the screen and the AudioListener, with the default options.</summary>
        public static RealtimeInstantReplaySession CreateDefault() => new RealtimeInstantReplaySession(RealtimeEncodingOptions.Default);

        /// <summary>Stops for good, writes a clip that ends on the newest frame, and returns its full path.</summary>
        /// <param name="seconds">How far back the clip starts. Null is all that is kept.</param>
        /// <param name="outputPath">The file. Null is a new one in Application.temporaryCachePath.</param>
        /// <exception cref="ArgumentException">An argument is wrong; the session goes on recording.</exception>
        /// <exception cref="InvalidOperationException">It was stopped before, or has no footage.</exception>
        /// <exception cref="IOException">The file cannot be written.</exception>
        public async ValueTask<string> StopAndExportAsync(double? seconds = default, string outputPath = default)
        {
            if (seconds.HasValue && !(seconds > 0))
                throw new ArgumentException("The clip's length must be more than zero, or null for all of it.", nameof(seconds));
            var options = new SaveOptions
            {
                Seconds = Math.Min(seconds ?? 0, Translation.LongestRingSeconds),
                Directory = _temporaryFolder,
                Path = string.IsNullOrEmpty(outputPath) ? null : Path.GetFullPath(outputPath),
            };
            Task<string> export = _session.Stop(() =>
            {
                _state = SessionState.Exporting;
                return Recorder.SaveAsync(options);
            });
            try
            {
                return await export.ConfigureAwait(false);
            }
            finally
            {
                _state = export.IsCompletedSuccessfully ? SessionState.Completed : SessionState.Invalid;
            }
        }

        /// <summary>Skips frames and sound, leaving no gap in the clip.</summary>
        public void Pause() => _session.SetPaused(true);

        /// <summary>Ends a <see cref="Pause"/>.</summary>
        public void Resume() => _session.SetPaused(false);

        /// <summary>Stops recording. An export that has begun is completed.</summary>
        public void Dispose()
        {
            _session.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
