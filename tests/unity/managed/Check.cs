using System;
using System.Collections.Generic;

namespace Lookback.Tests
{
    static class Check
    {
        public static void That(bool condition, string expectation)
        {
            if (!condition)
                throw new InvalidOperationException($"Expected: {expectation}");
        }

        public static void Equal<T>(T expected, T actual, string what = "the value") =>
            That(EqualityComparer<T>.Default.Equals(expected, actual), $"{what} is {expected}, not {actual}");

        public static void Near(double expected, double actual, double tolerance, string what = "the value")
        {
            if (!(Math.Abs(expected - actual) <= tolerance))
                That(false, $"{what} is {expected} ± {tolerance}, not {actual}");
        }

        public static void Contains(string text, string part) =>
            That(text != null && text.Contains(part), $"\"{part}\" in \"{text}\"");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"Expected: {typeof(T).Name}");
        }
    }
}
