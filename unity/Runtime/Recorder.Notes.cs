using System;
using System.Collections.Generic;
using Lookback.Native;

namespace Lookback
{
    public sealed unsafe partial class Recorder
    {
        // Tags set while the recorder waits for its ring file. Locked while it opens.
        readonly Dictionary<string, string> _earlyTags = new Dictionary<string, string>();

        /// <summary>
        /// Starts a chapter now, and returns whether it was taken: up to 10 a second are, in bursts of 64. Text
        /// is cut at 1,000 bytes. It allocates nothing.
        /// </summary>
        public bool Mark(string text) => AddNote(true, "", text);

        /// <summary>Adds a line to the subtitle track, likewise: up to 256 lines and 32 kB a second.</summary>
        public bool AddSubtitle(string text) => AddNote(false, "", text);

        /// <summary>
        /// Sets a tag of every file finished from now on, and returns whether it was taken. A null or empty value
        /// removes it. There may be 32 keys, of up to 64 bytes each.
        /// </summary>
        public bool SetMetadata(string key, string value)
        {
            RecorderHandle recorder;
            lock (_earlyTags)
            {
                if (!_core.TryEnter(out recorder))
                {
                    bool waiting = !_core.HasFailed && !_core.IsClosed && key != null;
                    if (waiting)
                        _earlyTags[key] = value;
                    return waiting;
                }
            }

            byte* keyBytes = stackalloc byte[Utf8.NoteBytes], valueBytes = stackalloc byte[Utf8.NoteBytes];
            Utf8.Write(key, keyBytes, Utf8.NoteBytes);
            Utf8.Write(value, valueBytes, Utf8.NoteBytes);
            var outcome = new Outcome(Library.lookback_set_metadata(recorder.Pointer, keyBytes, valueBytes));
            recorder.Exit();
            if (outcome.Failed)
                _core.Warn(outcome.Message);
            return outcome.Result == Result.Ok;
        }

        internal void AddSubtitle(string asciiPrefix, string text) => AddNote(false, asciiPrefix, text);

        bool AddNote(bool marker, string asciiPrefix, string text)
        {
            if (!_core.TryEnter(out RecorderHandle recorder))
                return false;
            byte* bytes = stackalloc byte[Utf8.NoteBytes];
            Utf8.Write(asciiPrefix, bytes, Utf8.NoteBytes);
            Utf8.Write(text, bytes + asciiPrefix.Length, Utf8.NoteBytes - asciiPrefix.Length);
            long time = _core.Clock.Now();
            Result result = marker
                ? Library.lookback_mark(recorder.Pointer, time, bytes)
                : Library.lookback_log_line(recorder.Pointer, time, bytes);
            recorder.Exit();
            return result == Result.Ok;
        }
    }
}
