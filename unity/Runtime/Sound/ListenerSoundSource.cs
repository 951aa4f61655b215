using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lookback
{
    /// <summary>Unity's final mix, taken at the AudioListener.</summary>
    public sealed class ListenerSoundSource : ISoundSource
    {
        // Searching allocates, so without a listener it is done only this often, and for a new scene.
        const double SearchIntervalSeconds = 1;

        readonly AudioListener _chosen;
        SoundSink _sink;
        AudioListener _listener;
        ListenerTap _tap;
        double _nextSearch;

        /// <summary>Makes a source of that listener. With null it follows whichever one is enabled.</summary>
        public ListenerSoundSource(AudioListener listener = null) => _chosen = listener;

        /// <inheritdoc/>
        public void Attach(SoundSink sink)
        {
            _sink = SourceSlot.Claim(_sink, sink);
            _nextSearch = 0;
            SceneManager.sceneLoaded += OnSceneLoaded;
            AudioSettings.OnAudioConfigurationChanged += OnConfigurationChanged;
            GameLoop.Tick.Add(Follow);
            Follow();
        }

        /// <inheritdoc/>
        public void Detach()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            AudioSettings.OnAudioConfigurationChanged -= OnConfigurationChanged;
            GameLoop.Tick.Remove(Follow);
            RemoveTap();
            _sink = null;
        }

        static bool Hears(AudioListener listener) => listener != null && listener.isActiveAndEnabled;

        void OnSceneLoaded(Scene scene, LoadSceneMode mode) => _nextSearch = 0;

        void OnConfigurationChanged(bool deviceWasChanged)
        {
            _sink.MarkGap();
            if (_tap != null)
                _tap.SampleRate = AudioSettings.outputSampleRate;
        }

        void Follow()
        {
            if (_tap != null && Hears(_listener))
                return;
            RemoveTap();
            _listener = _chosen is null ? Search() : _chosen;
            if (!Hears(_listener))
                return;

            _nextSearch = 0;
            if (_listener.TryGetComponent(out AudioSource _))
                Messages.Warn($"\"{_listener.name}\" has an AudioSource beside its AudioListener, so clips may get only that source. Move it to a child object.");
            _tap = _listener.gameObject.AddComponent<ListenerTap>();
            _tap.hideFlags = HideFlags.HideInInspector;
            _tap.SampleRate = AudioSettings.outputSampleRate;
            _sink.MarkGap();
            _tap.Sink = _sink;
        }

        AudioListener Search()
        {
            if (Time.unscaledTimeAsDouble < _nextSearch)
                return null;
            _nextSearch = Time.unscaledTimeAsDouble + SearchIntervalSeconds;
#if UNITY_6000_4_OR_NEWER
            AudioListener[] listeners = Object.FindObjectsByType<AudioListener>();
#else
            AudioListener[] listeners = Object.FindObjectsByType<AudioListener>(FindObjectsSortMode.None);
#endif
            foreach (AudioListener listener in listeners)
            {
                if (Hears(listener))
                    return listener;
            }
            return null;
        }

        void RemoveTap()
        {
            if (_tap is null)
                return;
            _tap.Sink = null;
            if (_tap != null)
                Object.Destroy(_tap);
            _tap = null;
        }
    }
}
