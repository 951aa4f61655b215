using System;
using System.Threading;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // Turns Unity's log into subtitles, and its exceptions into clips.
    sealed class LogWatcher
    {
        readonly Recorder _recorder;
        readonly RecorderOptions _options;
        readonly RecorderClock _clock;
        readonly ExceptionPolicy _policy;
        int _saveWanted;

        public LogWatcher(Recorder recorder, RecorderOptions options, RecorderClock clock)
        {
            (_recorder, _options, _clock) = (recorder, options, clock);
            _policy = new ExceptionPolicy(Amounts.Nanoseconds(options.ExceptionIntervalSeconds), options.MaxExceptionClips);
            if (options.SaveOnException || options.LogSubtitles != LogSubtitles.None)
                Application.logMessageReceivedThreaded += OnMessage;
        }

        public void Stop() => Application.logMessageReceivedThreaded -= OnMessage;

        // The exception may have come from the middle of rendering, so its save starts here.
        public void Tick()
        {
            if (Interlocked.Exchange(ref _saveWanted, 0) == 0)
                return;
            double postRoll = Math.Min(_options.ExceptionPostRollSeconds, _options.RingSeconds);
            _ = _recorder.SaveAsync(new SaveOptions { Name = "exception", PostRollSeconds = postRoll });
        }

        // Any thread.
        void OnMessage(string message, string stack, LogType type)
        {
            (LogSubtitles level, string prefix) = type switch
            {
                LogType.Log => (LogSubtitles.All, ""),
                LogType.Warning => (LogSubtitles.Warnings, "Warning: "),
                LogType.Exception => (LogSubtitles.Errors, ""),
                _ => (LogSubtitles.Errors, "Error: "),
            };
            if (level <= _options.LogSubtitles)
                _recorder.AddSubtitle(prefix, message);
            if (type == LogType.Exception && _options.SaveOnException && _policy.Admits(message, stack, _clock.Now()))
            {
                _recorder.Mark(message);
                Volatile.Write(ref _saveWanted, 1);
            }
        }
    }
}
