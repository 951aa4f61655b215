using System.Collections.Generic;

namespace Lookback
{
    // Decides which exceptions get a clip. One that is thrown in every frame gets one. Any thread.
    sealed class ExceptionPolicy
    {
        readonly HashSet<string> _saved = new HashSet<string>();
        readonly long _interval;
        readonly int _most;
        long _notBefore = long.MinValue;

        public ExceptionPolicy(long interval, int most) => (_interval, _most) = (interval, most);

        // Exceptions are told apart by their stack, since a message often holds a changing value.
        public bool Admits(string message, string stack, long now)
        {
            lock (_saved)
            {
                if (now < _notBefore || _saved.Count >= _most || !_saved.Add(string.IsNullOrEmpty(stack) ? message : stack))
                    return false;
                _notBefore = now + _interval;
                return true;
            }
        }
    }
}
