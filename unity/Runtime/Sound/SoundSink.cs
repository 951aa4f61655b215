using System;
using System.Runtime.InteropServices;
using System.Threading;
using Lookback.Native;

namespace Lookback
{
    /// <summary>
    /// Where an <see cref="ISoundSource"/> puts its sound. Any thread may call it, even while the recorder is
    /// being disposed. It takes no lock, allocates nothing and never throws.
    /// </summary>
    public sealed unsafe class SoundSink
    {
        readonly RecorderCore _core;
        readonly Forward _forward;
        readonly SourceClock _sourceClock = new SourceClock();
        volatile bool _closed, _afterGap;
        // Where the next block starts, on a clock that counts samples.
        double _countedNs = double.NaN;

        internal SoundSink(RecorderCore core) => _core = core;

        // One with no recorder, which hands a listener's sound on.
        internal SoundSink(Forward forward) => (_forward, _closed) = (forward, true);

        internal delegate void Forward(ReadOnlySpan<float> samples, int channels, int sampleRate);

        /// <summary>Adds a block of sound, and returns whether it was taken.</summary>
        /// <param name="samples">Interleaved, from -1 to 1.</param>
        /// <param name="channels">From 1 to 8, in WAVE order. They are mixed to stereo.</param>
        /// <param name="sampleRate">From 8,000 to 192,000.</param>
        /// <param name="time">
        /// Seconds on any steady clock of yours, or null for a block that follows the one before. An offline
        /// recorder takes them to be on the clock of Time.time.
        /// </param>
        public bool Submit(ReadOnlySpan<float> samples, int channels, int sampleRate, double? time = null)
        {
            _forward?.Invoke(samples, channels, sampleRate);
            fixed (float* first = &MemoryMarshal.GetReference(samples))
                return Submit(SampleFormat.F32, first, samples.Length, channels, sampleRate, time);
        }

        /// <summary>Adds a block of 16-bit sound, likewise.</summary>
        public bool Submit(ReadOnlySpan<short> samples, int channels, int sampleRate, double? time = null)
        {
            fixed (short* first = &MemoryMarshal.GetReference(samples))
                return Submit(SampleFormat.S16, first, samples.Length, channels, sampleRate, time);
        }

        // The next block does not follow the one before.
        internal void MarkGap() => _afterGap = true;

        internal void Close() => _closed = true;

        bool Submit(SampleFormat format, void* samples, int count, int channels, int rate, double? time)
        {
            if (_closed || count == 0)
                return false;
            if (channels < 1 || channels > 8 || count % channels != 0 || rate < 8000 || rate > 192000 || !double.IsFinite(time ?? 0))
            {
                _core.RefusedSound = true;
                return false;
            }

            // The library takes one thread at a time, and an old source's may overlap a new one's.
            if (Interlocked.Exchange(ref _core.SoundInUse, 1) != 0)
                return false;
            var audio = new Audio
            {
                StructSize = (uint)sizeof(Audio),
                Format = format,
                Samples = samples,
                TimeNs = Place(time, (double)(count / channels) * Amounts.Second / rate),
                FrameCount = (uint)(count / channels),
                SampleRate = (uint)rate,
                Channels = (uint)channels,
            };
            bool taken = false;
            if (!_core.IsPaused && _core.TryEnter(out RecorderHandle recorder))
            {
                taken = Library.lookback_submit_audio(recorder.Pointer, audio) == Result.Ok;
                recorder.Exit();
            }
            Volatile.Write(ref _core.SoundInUse, 0);
            return taken;
        }

        long Place(double? time, double lengthNs)
        {
            long now = _core.Clock.Now();
            if (_afterGap)
            {
                (_afterGap, _countedNs) = (false, double.NaN);
                _sourceClock.Restart();
            }
            if (time.HasValue)
                _countedNs = Amounts.Nanoseconds(time.Value);
            else if (double.IsNaN(_countedNs) || (_core.Clock.IsOffline && now - _countedNs > lengthNs + SourceClock.LargestError))
                _countedNs = now;
            long start = (long)_countedNs;
            _countedNs += lengthNs;
            return _core.Clock.IsOffline ? start : _sourceClock.Map(start, now);
        }
    }
}
