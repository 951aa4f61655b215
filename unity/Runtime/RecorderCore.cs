using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;
using Lookback.Native;

namespace Lookback
{
    // The native recorder and what any thread may do with it, in the order of the frames.
    sealed class RecorderCore
    {
        const int DefaultFrameRate = 30;
        const int MostReports = 16;

        // These two belong to the sound sinks.
        public int SoundInUse;
        public volatile bool RefusedSound;

        readonly Sequencer _steps;
        readonly List<Job> _recordings = new List<Job>();
        readonly HashSet<string> _reported = new HashSet<string>();
        volatile RecorderHandle _handle;
        // As a save that has no footage because of it would end.
        volatile SaveResult _problem;
        volatile bool _failed, _closed, _paused;
        volatile int _stretch;
        bool _pausedByGame, _pausedWithApplication;

        public RecorderCore(RecorderOptions options)
        {
            Options = options;
            Clock = new RecorderClock(options.Offline);
            Frames = new FrameCapture(this, options.FrameRate > 0 ? options.FrameRate : DefaultFrameRate);
            _steps = new Sequencer(options.Offline ? 30 * Amounts.Second : 500 * Amounts.Millisecond);
        }

        public RecorderOptions Options { get; }

        public RecorderClock Clock { get; }

        public FrameCapture Frames { get; }

        // Main thread.
        public ClipOverlay ClipOverlay { get; } = new ClipOverlay();

        public string Directory { get; set; }

        // Results that the main thread has yet to announce.
        public ConcurrentQueue<SaveResult> Results { get; } = new ConcurrentQueue<SaveResult>();

        // Null until it opens.
        public RecorderHandle Handle => _handle;

        public string Problem => _problem?.Message;

        public bool HasFailed => _failed;

        public bool IsClosed => _closed;

        public bool IsPaused => _paused;

        public bool TakesFrames => _handle != null && !_failed && !_closed;

        // Counts resumes.
        public int Stretch => _stretch;

        public Outcome Open(string ringPath)
        {
            uint id = 0;
            IntPtr pointer = IntPtr.Zero;
            Outcome outcome = Options.Call(ringPath, ClipOverlay.Handle,
                (in Options options) => Plugin.lookback_unity_open_recorder(options, out id, out pointer));
            if (outcome.Failed)
                return outcome;
            _steps.RunNow(() =>
            {
                if (_closed)
                {
                    Plugin.lookback_unity_close_recorder(id);
                    return;
                }
                if (_paused)
                    Library.lookback_pause(pointer);
                _handle = new RecorderHandle(id, pointer);
            });
            return outcome;
        }

        public bool TryEnter(out RecorderHandle recorder)
        {
            recorder = _handle;
            return recorder != null && !_closed && recorder.TryEnter();
        }

        // For a problem that the plug-in has already put in the console. An encoder never comes back.
        public void Note(Outcome problem)
        {
            _problem = new SaveResult(problem);
            if (problem.Result == Result.Encoder)
                _failed = true;
        }

        public void Report(Outcome problem)
        {
            Note(problem);
            Warn(problem.Message);
        }

        // Once for each cause.
        public void Warn(string problem)
        {
            lock (_reported)
            {
                if (_reported.Count >= MostReports || !_reported.Add(problem))
                    return;
            }
            Messages.Warn(problem);
        }

        public void Fail(Outcome problem)
        {
            Report(problem);
            _failed = true;
        }

        public void AfterFrames(Action<RecorderHandle> step, Action<Outcome> refused = null)
        {
            if (!TryEnter(out RecorderHandle recorder))
            {
                refused?.Invoke(
                    _failed ? new Outcome((Result)_problem.Error, _problem.Message)
                    : _closed ? new Outcome(Result.Invalid, "The recorder is disposed.")
                    : new Outcome(Result.Empty, "The recorder is still waiting for its ring file."));
                return;
            }
            _steps.Add(Frames.Drain(), () =>
            {
                try
                {
                    step(recorder);
                }
                finally
                {
                    recorder.Exit();
                }
            });
        }

        public Job NewJob(SaveOptions options, CancellationToken cancellation) => new Job(options, Conclude, cancellation);

        // A post-roll is not waited for at the end: closing the recorder is what cuts it short.
        public void Save(Job job) => AfterFrames(recorder =>
        {
            job.Start(Directory, (in SaveRequest request, out IntPtr started) => Library.lookback_save(recorder.Pointer, request, out started),
                job.Options.PostRollSeconds > 0 ? null : recorder);
        }, job.Fail);

        // It starts at once, since waiting would lose the frames that come meanwhile.
        public void Record(Job job)
        {
            AfterFrames(recorder =>
            {
                job.Start(Directory, (in SaveRequest request, out IntPtr started) => Library.lookback_record(recorder.Pointer, request, out started), recorder);
                _recordings.RemoveAll(other => other.Task.IsCompleted);
                _recordings.Add(job);
                if (_closed)
                    job.Finish();
            }, job.Fail);
            _steps.RunNow(() => { });
        }

        // Frames and sound stop here at once, and in the library once those on their way are in.
        public void SetPaused(bool? byGame, bool? withApplication)
        {
            bool pausing = false;
            int stretch = 0;
            _steps.Exclusively(() =>
            {
                (_pausedByGame, _pausedWithApplication) = (byGame ?? _pausedByGame, withApplication ?? _pausedWithApplication);
                if (_paused == (_pausedByGame || _pausedWithApplication))
                    return;
                (pausing, stretch) = (!_paused, _stretch);
                if (!pausing)
                {
                    _steps.RunNow(Resume);
                    _stretch++;
                }
                _paused = pausing;
            });
            if (pausing)
                AfterFrames(recorder => PauseUnlessResumed(recorder, stretch));
        }

        public void Clear() => _steps.RunNow(() =>
        {
            if (!TryEnter(out RecorderHandle recorder))
                return;
            Frames.Abandon();
            Library.lookback_clear(recorder.Pointer);
            recorder.Exit();
        });

        public void Close()
        {
            RecorderHandle recorder = null;
            _steps.Exclusively(() => (recorder, _closed) = (_closed ? null : _handle, true));
            if (recorder == null)
                return;
            RecorderHandle.AnnounceClose();
            _steps.Add(Frames.Drain(), () =>
            {
                _recordings.ForEach(job => job.Finish());
                recorder.Close();
            });
        }

        void PauseUnlessResumed(RecorderHandle recorder, int stretch)
        {
            if (stretch == _stretch)
                Library.lookback_pause(recorder.Pointer);
        }

        // A frame from before the pause would bring the gap into the clip.
        void Resume()
        {
            if (!TryEnter(out RecorderHandle recorder))
                return;
            Frames.Abandon();
            Library.lookback_pause(recorder.Pointer);
            Library.lookback_resume(recorder.Pointer);
            recorder.Exit();
        }

        SaveResult Conclude(SaveResult result)
        {
            if (result.Error == SaveError.Empty && _problem != null)
                result = _failed ? _problem : new SaveResult(new Outcome(Result.Empty, $"{result.Message} {Problem}"));
            if (!_closed)
                Results.Enqueue(result);
            return result;
        }
    }
}
