using System;
using UnityEngine;

namespace Lookback
{
    static class SourceSlot
    {
        // For a source's Attach().
        public static T Claim<T>(T held, T sink) where T : class =>
            held == null
                ? sink ?? throw new ArgumentNullException(nameof(sink))
                : throw new InvalidOperationException("A source serves one recorder at a time; make another.");

        // A source that throws is reported, and the recorder goes on without it.
        public static bool TryAttach(Action attach)
        {
            try
            {
                attach();
                return true;
            }
            catch (Exception thrown)
            {
                Debug.LogException(thrown);
                return false;
            }
        }
    }
}
