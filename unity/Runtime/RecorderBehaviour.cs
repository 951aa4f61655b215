using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Events;

namespace Lookback
{
    /// <summary>What a <see cref="RecorderBehaviour"/> records.</summary>
    public enum FrameOrigin
    {
        /// <summary>The screen, with all UI.</summary>
        Screen = 0,
        /// <summary>A camera of the built-in render pipeline.</summary>
        Camera = 1,
        /// <summary>A texture.</summary>
        Texture = 2,
    }

    /// <summary>
    /// Records while it is enabled. A component beside it that is an <see cref="IFrameSource"/> or an
    /// <see cref="ISoundSource"/> takes the place of its own source. Changed settings apply when it is next enabled.
    /// </summary>
    [AddComponentMenu("Lookback/Recorder"), DisallowMultipleComponent, DefaultExecutionOrder(-1000)]
    public sealed class RecorderBehaviour : MonoBehaviour
    {
        /// <summary>What it records.</summary>
        [Tooltip("What is recorded.")]
        public FrameOrigin Source;

        /// <summary>For <see cref="FrameOrigin.Camera"/>. None follows Camera.main.</summary>
        [Tooltip("None follows the main camera from scene to scene.")]
        public Camera Camera;

        /// <summary>For <see cref="FrameOrigin.Texture"/>.</summary>
        [Tooltip("Any 2D texture.")]
        public Texture Texture;

        /// <summary>
        /// Keeps its object, which must be a root, when scenes change. When its scene is loaded again, the new copy
        /// shares its recorder, so that the scene's buttons and scripts still work.
        /// </summary>
        [Tooltip("Keeps this object, which must be a root, and its footage when scenes change.")]
        public bool KeepAcrossScenes;

        /// <summary>The recorder's settings.</summary>
        public RecorderOptions Options = new RecorderOptions();

        /// <summary>With <see cref="RecorderOptions.SurviveCrashes"/>, saves the last run's crash as a clip at the start.</summary>
        [Tooltip("With Survive Crashes, saves the last run's crash as a clip at the start.")]
        public bool SaveLastCrash = true;

        /// <summary>Invoked with the path of each clip, whatever saved it.</summary>
        public UnityEvent<string> ClipSaved = new UnityEvent<string>();

        /// <summary>Invoked with the reason whenever a save fails.</summary>
        public UnityEvent<string> SaveFailed = new UnityEvent<string>();

        static readonly List<RecorderBehaviour> s_Enabled = new List<RecorderBehaviour>();

        Task<SaveResult> _crashSave;
        bool _kept, _sharing;

        /// <summary>The one that was enabled first, or null. Scripts in later scenes reach it here.</summary>
        public static RecorderBehaviour Main => s_Enabled.Count > 0 ? s_Enabled[0] : null;

        /// <summary>Its recorder, for everything else. Null while it is disabled.</summary>
        public Recorder Recorder { get; private set; }

        /// <summary>See <see cref="Recorder.SaveAsync"/>.</summary>
        public Task<SaveResult> SaveAsync(SaveOptions options = null, CancellationToken cancellationToken = default) =>
            Recorder?.SaveAsync(options, cancellationToken)
            ?? Task.FromResult(new SaveResult(new Outcome(Result.Empty, "The recorder's component is disabled.")));

        /// <summary>Saves a clip, for a button. The result comes through <see cref="ClipSaved"/> or <see cref="SaveFailed"/>.</summary>
        public void Save()
        {
            Task<SaveResult> save = SaveAsync();
            if (Recorder == null || !Recorder.IsRunning)
                Announce(save.Result);
        }

        void OnEnable()
        {
            if (KeepAcrossScenes && !_kept)
            {
                Recorder = s_Enabled.Find(other => other._kept && other.name == name)?.Recorder;
                _sharing = Recorder != null;
                if (_sharing)
                {
                    Recorder.Saved += Announce;
                    return;
                }
                DontDestroyOnLoad(gameObject);
                _kept = true;
            }

            TryGetComponent(out ISoundSource sound);
            Recorder = new Recorder(Options, TryGetComponent(out IFrameSource frames) ? frames : MakeFrameSource(), sound);
            Recorder.Saved += Announce;
            s_Enabled.Add(this);
            if (SaveLastCrash)
                _crashSave ??= Recorder.LastCrash?.SaveAsync();
        }

        void Update()
        {
            if (_crashSave == null || !_crashSave.IsCompleted)
                return;
            SaveResult result = _crashSave.Result;
            _crashSave = null;
            Announce(result);
        }

        void OnDisable()
        {
            s_Enabled.Remove(this);
            if (_sharing)
                Recorder.Saved -= Announce;
            else
                Recorder?.Dispose();
            (Recorder, _sharing) = (null, false);
        }

        // An empty field of the inspector may hold an object that only equals null.
        IFrameSource MakeFrameSource()
        {
            if (Source == FrameOrigin.Texture && Texture == null)
                Messages.Warn($"\"{name}\" is set to record a texture, but has none.");
            return Source switch
            {
                FrameOrigin.Camera => new CameraFrameSource(Camera != null ? Camera : null),
                FrameOrigin.Texture => new TextureFrameSource(Texture),
                _ => new ScreenFrameSource(),
            };
        }

        void Announce(SaveResult result)
        {
            if (result.Succeeded)
            {
                ClipSaved.Invoke(result.Path);
            }
            else
            {
                if (!_sharing)
                    Messages.Warn($"No clip was saved. {result.Message}");
                SaveFailed.Invoke(result.Message);
            }
        }
    }
}
