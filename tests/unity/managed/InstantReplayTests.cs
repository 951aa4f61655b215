using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using InstantReplay;
using InstantReplay.UniversalRP;
using Lookback.URP;
using UniEnc;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    // Sessions record in real time, so these tests wait for counts of frames and allow any to be dropped.
    sealed class InstantReplayTests : IDisposable
    {
        const double Hertz = 600;

        readonly Game _game = new Game(GraphicsDeviceType.OpenGLCore);

        public InstantReplayTests() => _game.Mix = block => Mixer.Play(Hum(block), 2);

        static RealtimeEncodingOptions Small
        {
            get
            {
                RealtimeEncodingOptions options = RealtimeEncodingOptions.Default;
                options.VideoOptions = new VideoEncoderOptions { Width = 160, Height = 96, FpsHint = 30, Bitrate = 1_000_000 };
                return options;
            }
        }

        public void Dispose() => _game.Dispose();

        [Test]
        public void TheDefaultSessionExportsOnce()
        {
            using RealtimeInstantReplaySession session = RealtimeInstantReplaySession.CreateDefault();
            Encode(session.Recorder, 8);
            Check.Equal(20L << 20, (long)session.Recorder.Statistics.RingCapacity, "the ring's size");
            Check.Throws<ArgumentException>(() => Export(session, 0));
            Check.Throws<ArgumentException>(() => Export(session, double.NaN));
            Check.Equal(SessionState.Recording, session.State);

            string path = Export(session);
            Check.Equal(SessionState.Completed, session.State);
            Check.Equal(Application.temporaryCachePath, Path.GetDirectoryName(path));
            Clip clip = _game.Decode(path);
            Check.Equal((1280, 720), (clip.Width, clip.Height));
            clip.CheckColor((255, 0, 0), 100, 40, 80, 80);
            CheckHum(clip);
            Check.Throws<InvalidOperationException>(() => Export(session));
            Check.Equal(SessionState.Completed, session.State);
        }

        [Test]
        public void AnotherThreadExportsTheLastSeconds()
        {
            var frames = new OwnFrames(_game, topFirst: false, commands: null);
            var session = new RealtimeInstantReplaySession(Small, frames, audioSampleProvider: NullAudioSampleProvider.Instance);
            Encode(session.Recorder, 15);
            string wanted = Path.Combine(_game.Folder, "new folder", "bug 100%.mp4");
            Task<string> export = Task.Run(async () =>
            {
                using (session)
                    return await session.StopAndExportAsync(0.2, wanted);
            });
            _game.RunUntil(() => export.IsCompleted && frames.Disposals > 0, "the export ends, and its provider is disposed");
            Check.Equal(wanted, Game.Finished(export));
            Clip clip = _game.Decode(wanted);
            clip.CheckPicture();
            Check.That(clip.Seconds < 0.3 && !clip.HasSound, $"0.2 s with no sound, not {clip.Seconds}");
            Check.Equal((1, false), (frames.Disposals, frames.IsHeard));
        }

        [Test]
        public void AnUnboundedRecordingLeavesOutItsPause()
        {
            using var commands = new CommandBuffer();
            var frames = new OwnFrames(_game, topFirst: true, commands);
            var sound = new OwnSound(_game);
            string path = Path.Combine(_game.Folder, "match.mp4");
            var session = new UnboundedRecordingSession(path, Small, frames, false, sound, true);
            Encode(session.Recorder, 5);
            session.Pause();
            int pausedAt = _game.Number;
            _game.RunUntil(() => _game.Number == pausedAt + 5, "frames go by");
            Check.That(session.IsPaused, "it is paused");
            session.Resume();
            Encode(session.Recorder, 5);

            Task completion = session.CompleteAsync().AsTask();
            int stoppedAt = _game.Number;
            session.Resume();
            _game.RunUntil(() => completion.IsCompleted, "the recording ends");
            completion.GetAwaiter().GetResult();
            Check.Throws<InvalidOperationException>(() => session.CompleteAsync().AsTask().GetAwaiter().GetResult());
            session.Dispose();
            session.Dispose();
            Check.Equal((0, 1), (frames.Disposals, sound.Disposals), "the providers' disposals");

            Clip clip = _game.Decode(path);
            clip.CheckPicture();
            CheckHum(clip);
            int[] shown = clip.Barcodes;
            Check.That(shown.First() < pausedAt && shown.Last() > pausedAt && shown.Last() < stoppedAt
                && !shown.Any(n => n >= pausedAt && n < pausedAt + 5), $"a pause at {pausedAt} in {string.Join(" ", shown)}");
        }

        [Test]
        public void EachBuiltInProviderServesASessionAndASubscriber()
        {
            Camera camera = new GameObject("Camera").AddComponent<Camera>();
            var providers = new Func<IFrameProvider>[]
            {
                () => new ScreenshotFrameProvider(),
                () => new BuiltinCameraFrameProvider(camera),
                () => new RendererFeatureFrameProvider(camera),
            };
            var color = new RenderTexture(160, 96, 0);
            using var commands = new CommandBuffer();
            var sources = new List<UrpFrameSource>();
            // What the renderer feature does.
            Engine.Render = () =>
            {
                Surface.Of(color).Fill(Engine.Screen);
                UrpFrameSource.Choose(camera, sources);
                sources.ForEach(source => source.Submit(color, commands));
                Graphics.ExecuteCommandBuffer(commands);
                commands.Clear();
            };
            foreach (Func<IFrameProvider> make in providers)
            {
                IFrameProvider frames = make();
                var sound = new UnityAudioSampleProvider(_game.Listener);
                int events = 0;
                frames.OnFrameProvided += _ => events++;
                sound.OnProvideAudioSamples += (_, _, _, _) => events++;
                using (var session = new RealtimeInstantReplaySession(Small, new Relay(frames), true, sound))
                {
                    Encode(session.Recorder, 6);
                    Clip clip = _game.Decode(Export(session, 1e9));
                    clip.CheckPicture();
                    CheckHum(clip);
                }
                events = 0;
                _game.Run(2);
                Check.Equal(0, events, $"the events of a disposed {frames.GetType().Name}");
            }
        }

        [Test]
        public void FailuresAreReportedOnceAndThrownByTheExport()
        {
            var reported = new List<Exception>();
            RealtimeEncodingOptions options = Small;
            options.VideoOptions = new VideoEncoderOptions { Width = uint.MaxValue, Height = 96 };
            using var refused = new RealtimeInstantReplaySession(options, onException: reported.Add);
            _game.Run(3);
            _game.Expect(reported.Single().Message);
            Check.Equal(reported[0].Message, Check.Throws<InvalidOperationException>(() => Export(refused)).Message);
            Check.Equal(SessionState.Invalid, refused.State);

            string file = Path.Combine(_game.Folder, "a file");
            File.WriteAllText(file, "");
            reported.Clear();
            using var unwritable = new UnboundedRecordingSession(Path.Combine(file, "match.mp4"), Small, onException: reported.Add);
            _game.RunUntil(() => reported.Count > 0, "the failure is reported");
            _game.Run(3);
            _game.Allow("a file");
            Check.That(reported.Single() is IOException, "an IOException");
            Check.Throws<IOException>(() => unwritable.CompleteAsync().AsTask().GetAwaiter().GetResult());
            Check.Throws<ArgumentException>(() => new UnboundedRecordingSession("", Small));
        }

        [Test]
        public void TheEndOfPlayModeCompletesARecording()
        {
            var frames = new OwnFrames(_game, topFirst: false, commands: null);
            string path = Path.Combine(_game.Folder, "left open.mp4");
            using var session = new UnboundedRecordingSession(path, default, frames);
            Encode(session.Recorder, 3);
            Engine.ExitPlayMode();
            Check.Equal(1, frames.Disposals);
            _game.Decode(path).CheckPicture();
            Check.Throws<ObjectDisposedException>(() => session.CompleteAsync().AsTask().GetAwaiter().GetResult());
        }

        // A block lasts a whole number of its periods.
        static float[] Hum(float[] block)
        {
            for (int i = 0; i < block.Length; i++)
                block[i] = (float)(0.5 * Math.Sin(2 * Math.PI * Hertz * (i / 2) / Mixer.SampleRate));
            return block;
        }

        static void CheckHum(Clip clip) =>
            Check.That(Enumerable.Range(0, (int)(clip.Seconds * 50) - 1).Any(i => clip.Tone(Hertz, i / 50.0, (i + 1) / 50.0) > 0.3), "the hum");

        static string Export(RealtimeInstantReplaySession session, double? seconds = null) =>
            Game.Finished(session.StopAndExportAsync(seconds).AsTask());

        void Encode(Recorder recorder, int frames)
        {
            var wanted = recorder.Statistics.FramesCaptured + frames;
            _game.RunUntil(() => recorder.Statistics.FramesEncoded >= wanted, "frames are encoded");
        }

        // On a clock that starts far from Unity's.
        sealed class OwnFrames : IFrameProvider
        {
            readonly int _mainThread = Thread.CurrentThread.ManagedThreadId;

            public OwnFrames(Game game, bool topFirst, CommandBuffer commands)
            {
                var texture = new RenderTexture(160, 96, 0);
                game.Drawn = picture =>
                {
                    Surface.Of(texture).Fill(picture, topFirst);
                    OnFrameProvided?.Invoke(new IFrameProvider.Frame(texture, 5000 + Engine.Seconds, topFirst, commands));
                    if (commands != null)
                        Graphics.ExecuteCommandBuffer(commands);
                    commands?.Clear();
                };
            }

            public event IFrameProvider.ProvideFrame OnFrameProvided;

            public int Disposals { get; private set; }
            public bool IsHeard => OnFrameProvided != null;

            public void Dispose()
            {
                Check.Equal(_mainThread, Thread.CurrentThread.ManagedThreadId, "the disposing thread");
                Disposals++;
            }
        }

        sealed class OwnSound : IAudioSampleProvider
        {
            public OwnSound(Game game) =>
                game.Mix = block => OnProvideAudioSamples?.Invoke(Hum(block), 2, Mixer.SampleRate, 70 + Engine.Seconds);

            public event IAudioSampleProvider.ProvideAudioSamples OnProvideAudioSamples;

            public int Disposals { get; private set; }

            public void Dispose() => Disposals++;
        }

        // A game's wrapper, behind which a session cannot recognise a built-in provider.
        sealed class Relay : IFrameProvider
        {
            readonly IFrameProvider _inner;

            public Relay(IFrameProvider inner) => _inner = inner;

            public event IFrameProvider.ProvideFrame OnFrameProvided
            {
                add => _inner.OnFrameProvided += value;
                remove => _inner.OnFrameProvided -= value;
            }

            public void Dispose() => _inner.Dispose();
        }
    }
}
