using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Fake;

namespace Lookback.Tests
{
    sealed class LifetimeTests : IDisposable
    {
        readonly Game _game = new Game();

        public void Dispose() => _game.Dispose();

        [Test]
        public void QuittingCompletesEveryFile()
        {
            var recorder = new Recorder(Surviving());
            Recording recording = recorder.StartRecording();
            _game.Run(10);
            Task<SaveResult> save = recorder.SaveAsync(), postRoll = recorder.SaveAsync(new SaveOptions { PostRollSeconds = 20 });
            Engine.ExitPlayMode();
            foreach (Task<SaveResult> task in new[] { save, postRoll, recording.Completion })
            {
                Check.That(task.IsCompleted, "quitting waits for the file");
                _game.Decode(task).CheckBarcodes((0, 9));
            }
            Check.Equal(null, CrashClip.Find(Surviving()));
            Check.Equal(RecorderState.Failed, new Recorder().State);
            _game.Expect("only while the game is playing");
        }

        [Test]
        public void ADomainReloadLeavesNothingRunning()
        {
            Engine.IsEditor = true;
            var source = new ManualSource();
            var recorder = new Recorder(Game.Offline(), null, source);
            Recording recording = recorder.StartRecording();
            _game.Run(5);
            Engine.ReloadDomain();
            Check.That(recording.Completion.IsCompleted && !RecorderHandle.AnyOpen && !RecorderHandle.AnyClosing, "all has ended");
            Check.Equal((0, 0, 1), (source.Attached, Engine.Surfaces.Count, UnityEngine.Object.FindObjectsByType<Behaviour>(FindObjectsSortMode.None).Length));
            _game.Decode(recording.Completion).CheckBarcodes((0, 4));

            using var next = new Recorder(Game.Offline());
            _game.Run(5);
            _game.Decode(next.SaveAsync()).CheckBarcodes((5, 9));
        }

        [Test]
        public void PlayModeStartsAgainWithoutADomainReload()
        {
            Engine.IsEditor = true;
            for (int run = 0; run < 3; run++)
            {
                var forgotten = new Recorder(Surviving());
                _game.RunUntil(() => forgotten.CapturePath != CapturePath.None, "it starts");
                _game.Run(4);
                Engine.SetPaused(true);
                Task<SaveResult> save = forgotten.SaveAsync();
                Engine.ExitPlayMode();
                _game.Decode(save).CheckBarcodes((_game.Number - 5, _game.Number - 1));
                Check.Equal((null, RecorderState.Failed), (forgotten.LastCrash, forgotten.State));
                Engine.EnterPlayMode();
            }
        }

        [Test]
        public void ARecorderWaitsForTheRingFileOfTheOneBefore()
        {
            var first = new Recorder(Surviving());
            _game.Run(2);
            Host.unity_host_hold(1);
            _game.Run(1);
            first.Dispose();
            using var second = new Recorder(Surviving());
            second.SetMetadata("early", "yes");
            Check.Equal(RecorderState.Waiting, second.State);
            Host.unity_host_hold(0);
            _game.RunUntil(() => second.Statistics.FramesEncoded > 0, "it starts");
            Check.Equal("yes", _game.Decode(second.SaveAsync()).Tag("early"));

            using var rival = new Recorder(Surviving());
            _game.Run(2);
            _game.Expect("kept in memory instead");
            _game.Decode(rival.SaveAsync()).CheckBarcodes((_game.Number - 2, _game.Number - 1));
        }

        [Test]
        public void AReloadedSceneSharesTheRecorderThatWasKept()
        {
            RecorderBehaviour kept = Place(), copy = null;
            _game.Run(3);
            Engine.LoadScene(() => copy = Place());
            _game.Run(3);
            var paths = new List<string>();
            copy.ClipSaved.AddListener(paths.Add);
            copy.Save();
            _game.RunUntil(() => paths.Count > 0, "the button's save ends");
            Check.Equal(0, _game.Decode(paths[0]).Barcodes[0]);
            _game.Expect("Saved ");

            Engine.LoadScene(() => { });
            Check.That(RecorderBehaviour.Main == kept && kept.Recorder.State == RecorderState.Recording, "the first goes on");
            kept.enabled = false;
            Check.That(RecorderBehaviour.Main is null && !Game.Finished(kept.SaveAsync()).Succeeded, "it has stopped");

            static RecorderBehaviour Place()
            {
                var holder = new GameObject("Recorder");
                holder.SetActive(false);
                RecorderBehaviour component = holder.AddComponent<RecorderBehaviour>();
                (component.Options, component.KeepAcrossScenes) = (Game.Offline(), true);
                holder.SetActive(true);
                return component;
            }
        }

        static RecorderOptions Surviving()
        {
            RecorderOptions options = Game.Offline();
            options.SurviveCrashes = true;
            return options;
        }
    }
}
