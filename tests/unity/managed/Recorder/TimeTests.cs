using System;
using Lookback.Native;

namespace Lookback.Tests
{
    static class TimeTests
    {
        [Test]
        public static void AJitteryGameFillsEachPlaceOfTheGridOnce()
        {
            var random = new Random(1);
            foreach (double rate in new[] { 30, 50, 60, 144, 1000 })
            {
                var pacer = new FramePacer(30);
                long first = 0, taken = 0;
                for (int frame = 0; frame < 60 * rate; frame++)
                {
                    long time = Amounts.Nanoseconds(5000 + (frame + 0.2 * random.NextDouble()) / rate);
                    if (!pacer.IsDue(time))
                        continue;
                    long placed = pacer.Take(time);
                    first = taken == 0 ? placed : first;
                    Check.Near(taken++ / 30.0, Amounts.Seconds(placed - first), 1e-8, "its place");
                    Check.Near(time, placed, Amounts.Second / 30.0, "its time");
                }
                Check.Near(1800, taken, 1, "the number of frames");
            }
        }

        // Four blocks come at once, from a clock that is 200 ppm fast and starts elsewhere.
        [Test]
        public static void AMixersBurstsStayEvenAndInSyncForAnHour()
        {
            const long Block = 20 * Amounts.Millisecond, Elsewhere = 777 * Amounts.Second;
            var clock = new SourceClock();
            long previous = -Block, now = 0, block = 0;
            for (; block < 180_000; block++)
            {
                now = (long)(block / 4 * 4 * Block * 0.9998);
                long time = clock.Map(Elsewhere + block * Block, now);
                Check.Near(Block, time - previous, 1.5 * Amounts.Millisecond, "the step");
                Check.Near(now, time, 3.1 * Block, "the time");
                previous = time;
            }
            Check.Equal(now + Amounts.Second, clock.Map(Elsewhere + block * Block, now + Amounts.Second), "the time after a gap");
        }
    }
}
