using System;
using System.Collections.Generic;

namespace Lookback
{
    // An event that one subscriber's exception does not end, and that allocates only on a change.
    sealed class Subscribers
    {
        Action[] _actions = Array.Empty<Action>();

        public void Add(Action action) => _actions = new List<Action>(_actions) { action }.ToArray();

        public void Remove(Action action) => _actions = Array.FindAll(_actions, other => other != action);

        public void Invoke()
        {
            Action[] actions = _actions;
            foreach (Action action in actions)
            {
                if (actions == _actions || Array.IndexOf(_actions, action) >= 0)
                    Messages.Guard(action);
            }
        }
    }
}
