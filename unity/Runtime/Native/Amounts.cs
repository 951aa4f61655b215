using System;

namespace Lookback.Native
{
    // Numbers on their way to the library, whose types have no sign and no NaN.
    static class Amounts
    {
        public const long Millisecond = 1_000_000;
        [CName("LOOKBACK_SECOND")] public const long Second = 1_000_000_000;

        public static string Check(string name, double value) =>
            value >= 0 ? null : FormattableString.Invariant($"{name} is {value}; it must be zero or more.");

        // Stops at about 126 years, so that sums of times do not overflow.
        public static long Nanoseconds(double seconds) => (long)Math.Round(Math.Clamp(seconds, -4e9, 4e9) * Second);

        public static double Seconds(long nanoseconds) => (double)nanoseconds / Second;
    }
}
