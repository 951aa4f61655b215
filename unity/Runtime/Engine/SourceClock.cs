using System;
using Lookback.Native;

namespace Lookback
{
    // Brings a source's own times onto the recorder's clock. They keep their even spacing, however
    // unevenly they arrive, and follow that clock slowly so that the two never drift apart.
    sealed class SourceClock
    {
        // More than a mixer's burst of buffers. Beyond it, the source has stopped or jumped.
        public const long LargestError = 200 * Amounts.Millisecond;
        const double SmoothingNs = Amounts.Second;

        bool _started;
        long _offset, _previous;

        public void Restart() => _started = false;

        public long Map(long time, long now)
        {
            double error = (double)now - time - _offset;
            if (!_started || time < _previous || Math.Abs(error) > LargestError)
                _offset = now - time;
            else
                _offset += (long)(error * (time - _previous) / (time - _previous + SmoothingNs));
            _started = true;
            _previous = time;
            return time + _offset;
        }
    }
}
