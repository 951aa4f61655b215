namespace UnityEngine.Fake
{
    // Unity's mixer. A test calls it on whichever thread it likes.
    public static class Mixer
    {
        public static int SampleRate { get; private set; } = 48000;
        public static double Seconds { get; private set; }

        public static void Configure(int sampleRate)
        {
            SampleRate = sampleRate;
            AudioSettings.RaiseChanged();
        }

        // Passes a block through the filters beside each enabled listener.
        public static void Play(float[] samples, int channels)
        {
            foreach (Script script in Engine.Scripts)
            {
                if (script.OnAudioFilterRead != null && Engine.HasEnabled<AudioListener>(script.Behaviour.Owner))
                    script.OnAudioFilterRead(samples, channels);
            }
            Seconds += (double)samples.Length / channels / SampleRate;
        }
    }
}
