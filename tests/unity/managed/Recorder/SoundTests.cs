using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Fake;

namespace Lookback.Tests
{
    sealed class SoundTests : IDisposable
    {
        readonly Game _game = new Game();

        public void Dispose() => _game.Dispose();

        [Test]
        public void SoundFollowsTheListenerAndTheDevice()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(30);
            AudioListener second = null;
            Engine.LoadScene(() => { });
            _game.Run(2);
            Engine.LoadScene(() => second = new GameObject("Second").AddComponent<AudioListener>());
            _game.Run(28);
            second.enabled = false;
            new GameObject("Third").AddComponent<AudioListener>();
            _game.Run(30);
            Mixer.Configure(24000);
            _game.Run(30);

            Clip clip = _game.Decode(recorder.SaveAsync());
            clip.CheckInSync(4, 0.005);
            Check.Near(0.5, clip.Tone(1000, 3.52, 3.58), 0.1, "the beep's strength at its pitch");
            recorder.Dispose();
            _game.Run(1);
            Check.Equal(0, UnityEngine.Object.FindObjectsByType<ListenerTap>(FindObjectsSortMode.None).Length, "the number of taps left");
        }

        [Test]
        public void MiddlewareGivesSurroundInSixteenBits()
        {
            var source = new ManualSource();
            using var recorder = new Recorder(Game.Offline(), null, source);
            _game.Mix = stereo =>
            {
                short[] surround = new short[stereo.Length * 3];
                for (int i = 0; i < stereo.Length / 2; i++)
                    surround[6 * i + 2] = (short)(stereo[2 * i] * short.MaxValue);
                Check.That(source.Sound.Submit(surround, 6, 48000, Engine.Seconds), "the block is taken");
            };
            _game.Run(30);
            _game.Decode(recorder.SaveAsync()).CheckInSync(1);

            foreach ((int count, int channels, int rate) in new[] { (4, 0, 48000), (9, 9, 48000), (3, 2, 48000), (4, 2, 0) })
                Check.That(!source.Sound.Submit(new float[count], channels, rate), "a bad block is refused");
            _game.Mix = null;
            _game.Run(2);
            _game.Expect("Sound was refused");
            recorder.SoundSource = null;
            Check.That(source.Attached == 0 && !source.Sound.Submit(new float[4], 2, 48000), "a detached sink ignores sound");
        }

        [Test]
        public void WithoutSoundThereIsNoTrackAndNoTap()
        {
            RecorderOptions options = Game.Offline();
            options.RecordSound = false;
            using var recorder = new Recorder(options);
            _game.Run(3);
            Check.That(!_game.Decode(recorder.SaveAsync()).HasSound && !_game.Listener.TryGetComponent(out ListenerTap _), "neither");
        }

        [Test]
        public void AnyThreadMayDisposeWhileOthersAreInside()
        {
            for (int round = 0; round < 20; round++)
            {
                var source = new ManualSource();
                var recorder = new Recorder(new RecorderOptions { RingSeconds = 1 }, source, source);
                using var stop = new CancellationTokenSource();
                float[] block = new float[64];
                Thread[] threads = new Action[] { () => source.Sound.Submit(block, 2, 48000), () => recorder.Mark("m"), () => recorder.TakeSnapshot().Dispose() }
                    .Select(work => new Thread(() =>
                    {
                        for (; !stop.IsCancellationRequested; Thread.Yield())
                            work();
                    })).ToArray();
                Array.ForEach(threads, thread => thread.Start());
                Game.Await(() => recorder.Statistics.AudioFrames > 0, "sound arrives");
                Task.WaitAll(Task.Run(recorder.Dispose), Task.Run(recorder.Dispose));
                Game.Await(() => !Native.RecorderHandle.AnyClosing, "the native recorder is destroyed");
                Check.That(!source.Sound.Submit(block, 2, 48000), "sound is ignored");
                stop.Cancel();
                Array.ForEach(threads, thread => thread.Join());
                _game.Run(1);
                Check.Equal(0, source.Attached, "the number of attachments left");
            }
        }
    }
}
