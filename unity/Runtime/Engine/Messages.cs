using System;
using UnityEngine;

namespace Lookback
{
    // What the package says in Unity's console. Any thread.
    static class Messages
    {
        const string Prefix = "Lookback: ";

        public static void Say(string text) => Debug.Log(Prefix + text);

        public static void Warn(string text) => Debug.LogWarning(Prefix + text);

        public static void Error(string text) => Debug.LogError(Prefix + text);

        // For the game's code that the package calls, whose exception must not stop the package.
        public static void Guard(Action action)
        {
            try
            {
                action();
            }
            catch (Exception thrown)
            {
                Debug.LogException(thrown);
            }
        }
    }
}
