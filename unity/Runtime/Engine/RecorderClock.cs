using System.Diagnostics;
using System.Threading;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // The one clock of a recorder's frames, sound and notes: real time, or offline the game's.
    sealed class RecorderClock
    {
        long _gameTime;

        public RecorderClock(bool offline) => IsOffline = offline;

        public static long RealTime => (long)(Stopwatch.GetTimestamp() * ((double)Amounts.Second / Stopwatch.Frequency));

        public bool IsOffline { get; }

        // Any thread. Offline, another thread gets what the main thread last saw.
        public long Now()
        {
            if (!IsOffline)
                return RealTime;
            if (GameLoop.IsMainThread)
                Interlocked.Exchange(ref _gameTime, Amounts.Nanoseconds(Time.timeAsDouble));
            return Interlocked.Read(ref _gameTime);
        }
    }
}
