using System;
using Lookback.Native;

namespace Lookback
{
    // Picks the frames for the clip's even grid, before any is copied. Their times are moved onto
    // that grid, so that the library, which applies the same margins, takes every one.
    sealed class FramePacer
    {
        readonly int _rate;
        long _origin, _next;

        public FramePacer(int rate) => _rate = rate;

        public void Restart() => _next = 0;

        // A frame may come a quarter of an interval early.
        public bool IsDue(long time) => StartsAgain(time) || Position(time) + 0.25 >= _next;

        // One that comes late still fills the place after its predecessor.
        public long Take(long time)
        {
            if (StartsAgain(time))
                (_origin, _next) = (time, 0);
            double position = Position(time);
            long place = position < _next + 15.0 / 16 ? _next : (long)(position + 0.25);
            _next = place + 1;
            return _origin + (long)Math.Round((double)place * Amounts.Second / _rate);
        }

        double Position(long time) => (double)(time - _origin) * _rate / Amounts.Second;

        // A time more than a second back is from a clock that has restarted.
        bool StartsAgain(long time) => _next == 0 || Position(time) < _next - 2 - _rate;
    }
}
