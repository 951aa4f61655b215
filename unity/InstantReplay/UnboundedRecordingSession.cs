using System;
using System.IO;
using System.Threading.Tasks;
using Lookback;

namespace InstantReplay
{
    /// <summary>
    /// Writes everything from its construction on to a file, which plays even if the process is killed. Make it on
    /// the main thread; any thread may do the rest.
    /// </summary>
    public class UnboundedRecordingSession : IDisposable
    {
        readonly Session _session;
        readonly Recording _recording;

        /// <summary>Starts recording. Where it cannot, it tells the console and <paramref name="onException"/>.</summary>
        /// <param name="outputPath">The file.</param>
        /// <param name="options">Its size and quality.</param>
        /// <param name="frameProvider">Null is the screen.</param>
        /// <param name="disposeFrameProvider">Whether disposing of the session disposes of that too.</param>
        /// <param name="audioSampleProvider">Null is the AudioListener.</param>
        /// <param name="disposeAudioSampleProvider">Likewise.</param>
        /// <param name="onException">Called once, on the main thread, if recording stops working.</param>
        /// <exception cref="ArgumentException"><paramref name="outputPath"/> is not a path.</exception>
        public UnboundedRecordingSession(string outputPath, RealtimeEncodingOptions options,
            IFrameProvider frameProvider = null, bool disposeFrameProvider = true,
            IAudioSampleProvider audioSampleProvider = null, bool disposeAudioSampleProvider = true,
            Action<Exception> onException = null)
        {
            if (string.IsNullOrEmpty(outputPath))
                throw new ArgumentException("A recording needs the path of its file.", nameof(outputPath));
            var file = new SaveOptions { Path = Path.GetFullPath(outputPath) };
            _session = new Session(Translation.ForRecording(options), frameProvider, disposeFrameProvider,
                audioSampleProvider, disposeAudioSampleProvider, onException);
            _recording = Recorder.StartRecording(file);
            _session.Recording = _recording.Completion;
        }

        /// <summary>Whether <see cref="Pause"/> is in force.</summary>
        public bool IsPaused => _session.IsPaused;

        internal Recorder Recorder => _session.Recorder;

        /// <summary>Stops for good on the newest frame, and ends once the file is complete.</summary>
        /// <exception cref="InvalidOperationException">It was stopped before, or has no footage.</exception>
        /// <exception cref="IOException">The file cannot be written.</exception>
        public async ValueTask CompleteAsync() => await _session.Stop(_recording.FinishAsync).ConfigureAwait(false);

        /// <summary>Skips frames and sound, leaving no gap in the file.</summary>
        public void Pause() => _session.SetPaused(true);

        /// <summary>Ends a <see cref="Pause"/>.</summary>
        public void Resume() => _session.SetPaused(false);

        /// <summary>Stops recording. The file is completed in the background.</summary>
        public void Dispose()
        {
            _session.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
