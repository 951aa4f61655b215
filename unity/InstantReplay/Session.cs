using System;
using System.Threading.Tasks;
using Lookback;

namespace InstantReplay
{
    // What the two kinds of session share: a recorder, its providers, and one way to the end. Make it
    // on the main thread; any thread may do the rest.
    sealed class Session : IDisposable
    {
        readonly object _lock = new object();
        readonly int _mainThread = Environment.CurrentManagedThreadId;
        readonly IDisposable _ownFrames, _ownSound;
        Action<Exception> _onException;
        volatile bool _paused, _stopped, _disposed;
        bool _released;

        public Session(RecorderOptions options, IFrameProvider frames, bool ownsFrames, IAudioSampleProvider sound,
            bool ownsSound, Action<Exception> onException)
        {
            (_ownFrames, _ownSound, _onException) = (ownsFrames ? frames : null, ownsSound ? sound : null, onException);
            options.RecordSound = sound?.GetType() != typeof(NullAudioSampleProvider);
            // The recorder's own source of the screen saves a texture and a copy.
            bool screen = frames == null || frames.GetType() == typeof(ScreenshotFrameProvider);
            Recorder = new Recorder(options, screen ? null : new ProviderFrameSource(frames),
                sound == null ? null : new ProviderSoundSource(sound));
            if (UnityEngine.Application.isPlaying)
                GameLoop.Run();
            GameLoop.Tick.Add(Tick);
            Lifetime.PlayEnding.Add(Dispose);
        }

        public Recorder Recorder { get; }

        // One that ends before the session is stopped has failed.
        public Task<SaveResult> Recording { get; set; }

        public bool IsPaused => _paused;

        public bool IsStopped => _stopped;

        public void SetPaused(bool paused)
        {
            lock (_lock)
            {
                if (_stopped)
                    return;
                _paused = paused;
                if (paused)
                    Recorder.Pause();
                else
                    Recorder.Resume();
            }
        }

        // Returns the file's path. Only one call gets as far as `finish`.
        public Task<string> Stop(Func<Task<SaveResult>> finish)
        {
            lock (_lock)
            {
                if (_disposed)
                    throw new ObjectDisposedException("session");
                if (_stopped)
                    throw new InvalidOperationException("This session has already been stopped. Make a new one to record again.");
                _stopped = true;
                Task<SaveResult> file = finish();
                Recorder.Pause();
                return CloseAfter(file);
            }
        }

        public void Dispose()
        {
            lock (_lock)
                _stopped = _disposed = true;
            Recorder.Dispose();
            if (Environment.CurrentManagedThreadId == _mainThread)
                Release();
        }

        async Task<string> CloseAfter(Task<SaveResult> file)
        {
            SaveResult result = await file.ConfigureAwait(false);
            Recorder.Dispose();
            return result.Succeeded ? result.Path : throw Translation.ToException(result);
        }

        void Tick()
        {
            if (_disposed)
                Release();
            if (_onException == null)
                return;
            bool failed = Recorder.State == RecorderState.Failed;
            SaveResult ended = Recording is { IsCompletedSuccessfully: true } ? Recording.Result : null;
            // Read last, because stopping also brings about both of those.
            if (_stopped || !(failed || ended is { Succeeded: false }))
                return;
            Action<Exception> report = _onException;
            _onException = null;
            report(ended is { Succeeded: false }
                ? Translation.ToException(ended)
                : new InvalidOperationException(Recorder.Problem ?? "Recording has stopped; the console has the reason."));
        }

        // On the main thread, since providers hold Unity's objects.
        void Release()
        {
            if (_released)
                return;
            _released = true;
            GameLoop.Tick.Remove(Tick);
            Lifetime.PlayEnding.Remove(Dispose);
            if (_ownFrames != null)
                Messages.Guard(_ownFrames.Dispose);
            if (_ownSound != null && !ReferenceEquals(_ownSound, _ownFrames))
                Messages.Guard(_ownSound.Dispose);
        }
    }
}
