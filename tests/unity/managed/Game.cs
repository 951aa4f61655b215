using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    // A game on the fake engine that shows and plays the footage of tests/support/fixture.h. Ending it
    // fails the test on a broken rule, a leak, or a complaint in the console that was not expected.
    sealed class Game : IDisposable
    {
        static readonly TimeSpan s_Patience = TimeSpan.FromSeconds(60);

        readonly List<Clip> _clips = new List<Clip>();
        readonly List<string> _expected = new List<string>();
        readonly bool _ownsFolder;
        Picture _drawn = new Picture(0, 0);
        float[] _sound = new float[0];

        // The renderer is by default the one that LOOKBACK_TEST_RENDERER names, or else Vulkan.
        public Game(GraphicsDeviceType? renderer = null, string folder = null, string plugin = "libLookbackUnity.so")
        {
            _ownsFolder = folder == null;
            Folder = folder ?? Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"lookback é 保存 {Guid.NewGuid():N}")).FullName;
            string named = Environment.GetEnvironmentVariable("LOOKBACK_TEST_RENDERER") ?? "Vulkan";
            Engine.Start(renderer ?? (GraphicsDeviceType)Enum.Parse(typeof(GraphicsDeviceType), named), Folder, plugin);
            Engine.Screen = new Picture(160, 96);
            Listener = new GameObject("Listener").AddComponent<AudioListener>();
        }

        public string Folder { get; }
        public AudioListener Listener { get; }

        // The number that the next frame shows.
        public int Number { get; set; }

        // Called with each frame's picture, before the frame runs.
        public Action<Picture> Drawn { get; set; }

        // Called with each frame's stereo sound, in place of Unity's mixer.
        public Action<float[]> Mix { get; set; }

        public static bool ReadsBack => Engine.Renderer == GraphicsDeviceType.Direct3D11;

        // Simulated time, with no frame dropped.
        public static RecorderOptions Offline() => new RecorderOptions { Offline = true, Encoder = "x264", VideoBitrate = 1_000_000 };

        public static T Finished<T>(Task<T> task)
        {
            Check.That(((IAsyncResult)task).AsyncWaitHandle.WaitOne(s_Patience), "the task ends");
            return task.GetAwaiter().GetResult();
        }

        public static void Await(Func<bool> condition, string what) => Check.That(SpinWait.SpinUntil(condition, s_Patience), what);

        public void Run(int frames)
        {
            for (int i = 0; i < frames; i++)
            {
                long now = (long)Math.Round(Engine.Seconds * 1e9);
                if (_drawn.Width != Engine.Screen.Width || _drawn.Height != Engine.Screen.Height)
                    _drawn = new Picture(Engine.Screen.Width, Engine.Screen.Height);
                judge_draw(_drawn.Pixels, _drawn.Width, _drawn.Height, Number++, now + 1000);
                Engine.Screen.CopyFrom(_drawn, flip: true);
                Drawn?.Invoke(Engine.Screen);

                int samples = (int)Math.Round(Engine.FrameSeconds * Mixer.SampleRate);
                if (_sound.Length != 2 * samples)
                    _sound = new float[2 * samples];
                judge_sound(_sound, samples, 2, Mixer.SampleRate, now);
                if (Mix != null)
                    Mix(_sound);
                else
                    Mixer.Play(_sound, 2);
                Engine.RunFrame();
            }
        }

        // Runs frames, no faster than a real game would.
        public void RunUntil(Func<bool> condition, string what)
        {
            for (var watch = Stopwatch.StartNew(); !condition(); Thread.Sleep(TimeSpan.FromSeconds(Engine.FrameSeconds)))
            {
                Check.That(watch.Elapsed < s_Patience, what);
                Run(1);
            }
        }

        // Waits for it without running a frame.
        public Clip Decode(Task<SaveResult> save)
        {
            SaveResult result = Finished(save);
            Check.That(result.Succeeded, $"a clip, not {result.Error}: {result.Message}");
            return Decode(result.Path);
        }

        public Clip Decode(string path)
        {
            _clips.Add(new Clip(path));
            return _clips[_clips.Count - 1];
        }

        public string[] Files(string pattern = "*.mp4") => Directory.GetFiles(Folder, pattern, SearchOption.AllDirectories);

        // Exactly that many lines of the console have this text, which is then allowed.
        public void Expect(string text, int times = 1)
        {
            Engine.PassOnNativeLog();
            Allow(text);
            Check.That(Engine.Console.Count(line => line.text.Contains(text)) == times,
                $"\"{text}\" {times} times in:\n{string.Join("\n", Engine.Console)}");
        }

        public void Allow(string text) => _expected.Add(text);

        public void Dispose()
        {
            _clips.ForEach(clip => clip.Dispose());
            try
            {
                Engine.Stop();
            }
            finally
            {
                if (_ownsFolder)
                    Directory.Delete(Folder, true);
            }
            Await(() => Engine.NativeArrays == 0, "every NativeArray is freed");
            string[] complaints = Engine.Console.Where(line => line.type != LogType.Log && !_expected.Any(line.text.Contains))
                .Select(line => line.text).ToArray();
            Check.That(complaints.Length == 0, $"a quiet console, not:\n{string.Join("\n", complaints)}");
        }

        [DllImport(Clip.Judge)] static extern void judge_draw([Out] byte[] rgba, int width, int height, int number, long time);
        [DllImport(Clip.Judge)] static extern void judge_sound([Out] float[] samples, int frames, int channels, int rate, long time);
    }
}
