using System;
using UnityEngine;

namespace Lookback
{
    // An audio filter that changes nothing.
    [AddComponentMenu("")]
    sealed class ListenerTap : MonoBehaviour
    {
        // Null in a copy that the game made of the listener.
        [NonSerialized] public volatile SoundSink Sink;
        [NonSerialized] public volatile int SampleRate;

        // On the mixer's thread. The sink counts samples, because AudioListener.pause stops dspTime.
        void OnAudioFilterRead(float[] data, int channels) => Sink?.Submit(data, channels, SampleRate);
    }
}
