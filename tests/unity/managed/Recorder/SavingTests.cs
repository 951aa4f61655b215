using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Fake;
using Debug = UnityEngine.Debug;

namespace Lookback.Tests
{
    sealed class SavingTests : IDisposable
    {
        readonly Game _game = new Game();

        public void Dispose() => _game.Dispose();

        [Test]
        public void OptionsChooseTheSpanAndThePlace()
        {
            using var recorder = new Recorder(Game.Offline());
            var announced = new List<SaveResult>();
            recorder.Saved += announced.Add;
            _game.Run(60);

            var progress = new Collector();
            Task<SaveResult> save = recorder.SaveAsync(new SaveOptions { Seconds = 1, PostRollSeconds = 0.5, Path = "new folder/100% it.mp4", Progress = progress });
            Game.Await(() => Job.AnyRunning, "the save starts");
            _game.Run(20);
            _game.Decode(save).CheckBarcodes((30, 74));
            Check.Equal(Path.Combine(_game.Folder, "Lookback/new folder/100% it.mp4"), save.Result.Path);
            Check.Equal((new FileInfo(save.Result.Path).Length, 1.5), (save.Result.Bytes, save.Result.Seconds));
            Check.Equal(1f, progress.Last().Fraction);

            SaveResult whole = Game.Finished(recorder.SaveAsync(new SaveOptions { Name = "bug", Directory = _game.Folder }));
            Check.Contains(whole.Path, Path.Combine(_game.Folder, "bug-"));
            Task<SaveResult> small = recorder.SaveAsync(new SaveOptions { MaxBytes = whole.Bytes - 1 });
            Check.Equal(79, _game.Decode(small).Barcodes.Last());
            Check.That(small.Result.Bytes < whole.Bytes, "a smaller file");
            _game.Run(1);
            Check.That(announced.SequenceEqual(new[] { save.Result, whole, small.Result }), "each result is announced");
        }

        [Test]
        public void CancellingLeavesNoFile()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(5);
            using var cancellation = new CancellationTokenSource();
            Task<SaveResult> save = recorder.SaveAsync(new SaveOptions { PostRollSeconds = 10 }, cancellation.Token);
            Recording recording = recorder.StartRecording(null, cancellation.Token);
            _game.Run(5);
            cancellation.Cancel();
            foreach (Task<SaveResult> task in new[] { save, recording.Completion, recorder.SaveAsync(null, cancellation.Token) })
                Check.Equal(cancellation.Token, Check.Throws<OperationCanceledException>(() => Game.Finished(task)).CancellationToken);
            Check.Equal(0, _game.Files("*").Length, "the number of files");
        }

        [Test]
        public void BadOptionsAndPlacesAreResultsAndTheNextSaveIsWhole()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(5);
            string file = Path.Combine(_game.Folder, "file");
            File.WriteAllText(file, "");
            Fails(new SaveOptions { Seconds = -1 }, SaveError.Invalid, "Seconds is -1");
            Fails(new SaveOptions { PostRollSeconds = double.NaN }, SaveError.Invalid, "PostRollSeconds is NaN");
            Fails(new SaveOptions { Path = "a\0b" }, SaveError.Invalid, "Path has a character");
            Fails(new SaveOptions { Path = Path.Combine(file, "clip.mp4") }, SaveError.IO, file);
            Fails(new SaveOptions { Directory = file }, SaveError.IO, file);
            _game.Allow(file);
            _game.Decode(recorder.SaveAsync(new SaveOptions { Seconds = double.PositiveInfinity })).CheckBarcodes((0, 4));

            void Fails(SaveOptions options, SaveError error, string text)
            {
                SaveResult result = Game.Finished(recorder.SaveAsync(options));
                Check.Equal((error, null), (result.Error, result.Path));
                Check.Contains(result.Message, text);
            }
        }

        [Test]
        public void ASnapshotKeepsItsInstant()
        {
            RecorderOptions options = Game.Offline();
            options.RingSeconds = 1;
            using var recorder = new Recorder(options);
            _game.Run(20);
            Snapshot snapshot = recorder.TakeSnapshot();
            Game.Await(() => recorder.Statistics.Snapshots == 1, "the snapshot is taken");
            _game.Run(70);
            Task<SaveResult> save = snapshot.SaveAsync();
            snapshot.Dispose();
            snapshot.Dispose();
            _game.Decode(save).CheckBarcodes((0, 19));
            Check.Equal(SaveError.Invalid, Game.Finished(snapshot.SaveAsync()).Error);

            Snapshot[] five = Enumerable.Range(0, 5).Select(_ => recorder.TakeSnapshot()).ToArray();
            Check.Equal(SaveError.Busy, Game.Finished(five[4].SaveAsync()).Error);
            recorder.Dispose();
            Check.Equal(SaveError.Invalid, Game.Finished(five[0].SaveAsync()).Error);
            five[0].Dispose();
        }

        [Test]
        public void ARecordingOutgrowsTheRingAndEndsWithItsRecorder()
        {
            RecorderOptions options = Game.Offline();
            options.RingSeconds = 1;
            var recorder = new Recorder(options);
            Recording first = recorder.StartRecording(), second = recorder.StartRecording();
            _game.Run(70);
            Clip clip = _game.Decode(first.FinishAsync());
            clip.CheckBarcodes((0, 69));
            clip.CheckInSync(2);
            _game.Run(5);
            recorder.Dispose();
            _game.Decode(second.Completion).CheckBarcodes((0, 74));
            Check.That(second.FinishAsync().IsCompleted, "finishing again does no harm");
        }

        [Test]
        public void ExceptionsInEveryFrameSaveAFewClips()
        {
            RecorderOptions options = Game.Offline();
            (options.SaveOnException, options.ExceptionPostRollSeconds, options.ExceptionIntervalSeconds, options.MaxExceptionClips) = (true, 0.2, 1, 2);
            using var recorder = new Recorder(options);
            var saved = new List<SaveResult>();
            recorder.Saved += saved.Add;
            _game.Allow("boom");
            _game.Run(10);
            Debug.LogError("boom, but no exception");
            for (int frame = 10; frame < 100; frame++)
            {
                Log(() => throw new InvalidOperationException($"boom {frame}"));
                if (frame >= 20)
                    Task.Run(() => Log(() => throw new FormatException("boom on a thread"))).Wait();
                Log(() => _ = frame < 30 ? 0 : throw new ArithmeticException("boom again"));
                _game.Run(1);
            }
            _game.RunUntil(() => !Job.AnyRunning && saved.Count >= 2, "the saves end");

            Check.Equal(2, _game.Files("exception-*.mp4").Length, "the number of clips");
            Clip[] clips = saved.OrderBy(result => result.Seconds).Select(result => _game.Decode(result.Path)).ToArray();
            Clip first = clips[0], second = clips[1];
            Check.That(first.Barcodes.Last() >= 15, "a post-roll");
            Check.Near(10.0 / 30, first.Chapters.Single(cue => cue.text == "InvalidOperationException: boom 10").start, 0.01);
            Check.Near(40.0 / 30, second.Chapters.Single(cue => cue.text == "FormatException: boom on a thread").start, 0.08);

            static void Log(Action action)
            {
                try
                {
                    action();
                }
                catch (Exception thrown)
                {
                    Debug.LogException(thrown);
                }
            }
        }

        [Test]
        public void AnyTextIsSafe()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(3);
            recorder.Mark("a\0b\uD800c");
            recorder.AddSubtitle("x" + string.Concat(Enumerable.Repeat("😀", 5000)));
            recorder.Mark(null);
            Check.That(!recorder.SetMetadata(null, "v") && !recorder.SetMetadata(new string('k', 5000), "v"), "bad keys are refused");
            _game.Allow("key");
            recorder.SetMetadata("gone", "soon");
            recorder.SetMetadata("gone", null);
            _game.Run(3);
            Clip clip = _game.Decode(recorder.SaveAsync());
            Check.That(clip.Chapters.Any(cue => cue.text.Contains("ab\uFFFDc")), "the marker is cleaned");
            Check.Equal("x" + string.Concat(Enumerable.Repeat("😀", 249)), clip.Subtitles.Single().text);
            Check.Equal(null, clip.Tag("gone"));
        }

        [Test]
        public void TheNextRunSavesACrash()
        {
            var start = new ProcessStartInfo(Process.GetCurrentProcess().MainModule.FileName) { UseShellExecute = false };
            start.Arguments = $"\"{typeof(Runner).Assembly.Location}\" {nameof(CrashingGame)}";
            start.Environment["LOOKBACK_TEST_FOLDER"] = _game.Folder;
            using (Process child = Process.Start(start))
                child.WaitForExit();

            CrashClip found = CrashClip.Find();
            Check.Near(1, found.Seconds, 0.1);
            Check.Near(0, (DateTimeOffset.UtcNow - found.Time).TotalHours, 1);

            var holder = new GameObject("Recorder");
            holder.SetActive(false);
            RecorderBehaviour component = holder.AddComponent<RecorderBehaviour>();
            component.Options.SurviveCrashes = true;
            string path = null;
            component.ClipSaved.AddListener(saved => path = saved);
            holder.SetActive(true);
            _game.RunUntil(() => path != null, "the crash is saved");

            Check.Contains(path, "/crash-");
            Clip clip = _game.Decode(path);
            clip.CheckBarcodes((0, 29));
            Check.Equal("last words", clip.Subtitles.Single().text);
            Check.Equal(SaveError.Empty, Game.Finished(found.SaveAsync()).Error);
            Check.Equal(null, CrashClip.Find());
        }

        sealed class Collector : List<SaveProgress>, IProgress<SaveProgress>
        {
            public void Report(SaveProgress value) => Add(value);
        }
    }

    // The child process of the test above.
    static class CrashingGame
    {
        [Test]
        public static void RecordsAndKillsItself()
        {
            var game = new Game(folder: Environment.GetEnvironmentVariable("LOOKBACK_TEST_FOLDER"));
            RecorderOptions options = Game.Offline();
            options.SurviveCrashes = true;
            var recorder = new Recorder(options);
            game.Run(29);
            recorder.AddSubtitle("last words");
            game.Run(1);
            Engine.SetPaused(true);
            Game.Await(() => recorder.Statistics.FramesEncoded == 30 && recorder.Flush(Timeout.InfiniteTimeSpan), "the frames are stored");
            Process.GetCurrentProcess().Kill();
        }
    }
}
