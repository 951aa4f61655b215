// Checked against UnityCsReference, branches 2022.3 and 6000.0: Audio.bindings.cs.
using UnityEngine.Fake;

namespace UnityEngine
{
    public partial class AudioBehaviour : Behaviour { }

    public sealed partial class AudioListener : AudioBehaviour { }

    public sealed partial class AudioSource : AudioBehaviour { }

    public sealed partial class AudioSettings
    {
        public delegate void AudioConfigurationChangeHandler(bool deviceWasChanged);

        public static event AudioConfigurationChangeHandler OnAudioConfigurationChanged;

        public static int outputSampleRate => Engine.OnMainThread(Mixer.SampleRate);
        public static double dspTime => Mixer.Seconds;

        internal static void RaiseChanged() => OnAudioConfigurationChanged?.Invoke(true);
    }
}
