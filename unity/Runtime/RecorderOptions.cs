using System;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    /// <summary>Which of Unity's log messages become subtitles.</summary>
    public enum LogSubtitles
    {
        /// <summary>None.</summary>
        None = 0,
        /// <summary>Errors, failed assertions and exceptions.</summary>
        Errors = 1,
        /// <summary>Those, and warnings.</summary>
        Warnings = 2,
        /// <summary>Every message.</summary>
        All = 3,
    }

    /// <summary>A recorder's settings. It copies them when it is made.</summary>
    [Serializable]
    public sealed partial class RecorderOptions
    {
        /// <summary>The footage to keep, from 1 to 3,600 seconds.</summary>
        [Header("Clip"), Tooltip("The footage to keep, from 1 to 3,600 seconds.")]
        public double RingSeconds = 30;

        /// <summary>The clip's width. With zero for both sides, the first frame is fitted into 1920 × 1080.</summary>
        [Tooltip("With zero for both sides, the first frame is fitted into 1920 × 1080.")]
        public int Width;

        /// <summary>The clip's height. Frames of another shape are centred on black.</summary>
        [Tooltip("Frames of another shape are centred on black.")]
        public int Height;

        /// <summary>Frames a second, up to 240. Frames beyond it are skipped.</summary>
        [Tooltip("Frames a second, up to 240. Frames beyond it are skipped.")]
        public int FrameRate = 30;

        /// <summary>Whether clips have a sound track.</summary>
        [Tooltip("Whether clips have a sound track.")]
        public bool RecordSound = true;

        /// <summary>Which of Unity's log messages become subtitles.</summary>
        [Tooltip("Which of Unity's log messages become subtitles. Anyone who gets a clip can read them.")]
        public LogSubtitles LogSubtitles;

        /// <summary>The folder for clips, within Application.persistentDataPath unless it is absolute.</summary>
        [Tooltip("The folder for clips, within Application.persistentDataPath unless it is absolute.")]
        public string Directory = "Lookback";

        /// <summary>Pauses while the application is paused, as in the background on a phone.</summary>
        [Tooltip("Pauses while the application is paused, as in the background on a phone.")]
        public bool PauseWithApplication = true;

        /// <summary>Keeps the footage in a file, so that the next run has it as <see cref="Recorder.LastCrash"/>.</summary>
        [Header("Crashes and exceptions"), Tooltip("Keeps the footage in a file, so that the next run can save it.")]
        public bool SurviveCrashes;

        /// <summary>That file, within <see cref="Directory"/> unless it is absolute. Each recorder needs its own.</summary>
        [Tooltip("That file, within the folder for clips unless it is absolute. Each recorder needs its own.")]
        public string RingPath = "lookback.ring";

        /// <summary>Saves a clip when Unity logs an exception that this recorder has not saved before.</summary>
        [Tooltip("Saves a clip when Unity logs an exception that this recorder has not saved before.")]
        public bool SaveOnException;

        /// <summary>How far that clip runs past the exception, in seconds.</summary>
        [Tooltip("How far that clip runs past the exception, in seconds.")]
        public double ExceptionPostRollSeconds = 1;

        /// <summary>The least time between two such clips, in seconds.</summary>
        [Tooltip("The least time between two such clips, in seconds.")]
        public double ExceptionIntervalSeconds = 30;

        /// <summary>The most such clips that one recorder saves.</summary>
        [Tooltip("The most such clips that one recorder saves.")]
        public int MaxExceptionClips = 5;

        /// <summary>Bits a second. Zero is 0.09 for each pixel: 2.5 Mbit/s at 720p and 30 frames a second.</summary>
        [Header("Encoding"), Tooltip("Bits a second. Zero suits the clip's size and frame rate.")]
        public int VideoBitrate;

        /// <summary>Bits a second, from 32,000 to 320,000. Zero is 128,000.</summary>
        [Tooltip("Bits a second, from 32,000 to 320,000. Zero is 128,000.")]
        public int AudioBitrate;

        /// <summary>The bytes kept for footage. Zero is enough for <see cref="RingSeconds"/>.</summary>
        [Tooltip("The bytes kept for footage. Zero is enough for Ring Seconds.")]
        public long RingBytes;

        /// <summary>The time between key frames, from 0.1 to 10 seconds.</summary>
        [Tooltip("The time between key frames, from 0.1 to 10 seconds.")]
        public double KeyIntervalSeconds = 1;

        /// <summary>Encoders to try, with commas between them. Empty is all of them.</summary>
        [Tooltip("Encoders to try, with commas between them. Empty is all of them.")]
        public string Encoder = "";

        /// <summary>The folder that holds the encoder module. Empty looks beside the plug-in.</summary>
        [Tooltip("The folder that holds the encoder module. Empty looks beside the plug-in.")]
        public string ModuleDirectory = "";

        /// <summary>Reads frames back with AsyncGPUReadback even where the plug-in could take them on the GPU.</summary>
        [Tooltip("Reads frames back with AsyncGPUReadback even where the plug-in could take them on the GPU.")]
        public bool ForceReadback;

        /// <summary>Follows Time.time, and waits for the encoder instead of dropping frames. For Time.captureFramerate.</summary>
        [Tooltip("Follows Time.time, and waits for the encoder instead of dropping frames. It slows the game.")]
        public bool Offline;

        internal delegate Result NativeCall(in Options options);

        /// <summary>Says what is wrong with these options, or returns null. For a settings screen.</summary>
        public string Check()
        {
            if (!PluginDevice.IsAvailable)
                return PluginDevice.Problem;
            return Call(null, IntPtr.Zero, Library.lookback_check_options).Message;
        }

        /// <summary>Makes a copy.</summary>
        public RecorderOptions Clone() => (RecorderOptions)MemberwiseClone();

        // Main thread.
        internal string FullDirectory => Paths.Within(Application.persistentDataPath, Directory);

        internal string FullRingPath =>
            Paths.Within(FullDirectory, string.IsNullOrWhiteSpace(RingPath) ? "lookback.ring" : RingPath);

        internal unsafe Outcome Call(string ringPath, IntPtr overlay, NativeCall call)
        {
            string problem = Amounts.Check(nameof(RingSeconds), RingSeconds) ?? Amounts.Check(nameof(Width), Width)
                ?? Amounts.Check(nameof(Height), Height) ?? Amounts.Check(nameof(FrameRate), FrameRate)
                ?? Amounts.Check(nameof(VideoBitrate), VideoBitrate) ?? Amounts.Check(nameof(AudioBitrate), AudioBitrate)
                ?? Amounts.Check(nameof(RingBytes), RingBytes) ?? Amounts.Check(nameof(KeyIntervalSeconds), KeyIntervalSeconds)
                ?? Amounts.Check(nameof(ExceptionPostRollSeconds), ExceptionPostRollSeconds)
                ?? Amounts.Check(nameof(ExceptionIntervalSeconds), ExceptionIntervalSeconds)
                ?? Paths.Check(nameof(Directory), Directory) ?? Paths.Check(nameof(RingPath), RingPath);
            if (problem != null)
                return new Outcome(Result.Invalid, problem);

            fixed (byte* path = Utf8.Copy(ringPath), encoder = Utf8.Copy(Encoder?.Trim()), modules = Utf8.Copy(ModuleDirectory))
            {
                return new Outcome(call(new Options
                {
                    StructSize = (uint)sizeof(Options),
                    Flags = (Offline ? RecorderFlags.Offline : 0) | (RecordSound ? 0 : RecorderFlags.NoAudio),
                    Width = (uint)Width,
                    Height = (uint)Height,
                    Fps = (uint)FrameRate,
                    VideoBitrate = (uint)VideoBitrate,
                    AudioBitrate = (uint)AudioBitrate,
                    RingNs = Amounts.Nanoseconds(RingSeconds),
                    RingBytes = (ulong)RingBytes,
                    KeyIntervalNs = Amounts.Nanoseconds(KeyIntervalSeconds),
                    RingPath = path,
                    Encoder = encoder,
                    ModuleDirectory = modules,
                    Overlay = overlay,
                }));
            }
        }
    }
}
