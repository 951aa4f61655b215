using System;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Lookback.Tests
{
    // The way from the game's picture to the clip, run on each renderer.
    sealed class CaptureTests : IDisposable
    {
        readonly Game _game = new Game();
        readonly int _fetchesBefore = Engine.PointerFetches;

        public void Dispose() => _game.Dispose();

        [Test]
        public void TheComponentSavesPictureSoundAndNotes()
        {
            var holder = new GameObject("Recorder");
            holder.SetActive(false);
            RecorderBehaviour component = holder.AddComponent<RecorderBehaviour>();
            component.Options = Game.Offline();
            component.Options.LogSubtitles = LogSubtitles.Warnings;
            holder.SetActive(true);

            component.Recorder.SetMetadata("build", "1.2 \"β\"");
            _game.Run(30);
            component.Recorder.Mark("Boss 😀");
            Debug.Log("chatter");
            Debug.LogWarning("low health");
            _game.Allow("low health");
            _game.Run(30);

            Clip clip = _game.Decode(component.SaveAsync());
            clip.CheckBarcodes((0, 59));
            clip.CheckPicture();
            clip.CheckInSync(2);
            Check.Near(1, clip.Chapters.Single(cue => cue.text == "Boss 😀").start, 0.01);
            Check.Equal("Warning: low health", clip.Subtitles.Single().text);
            Check.Near(1, clip.Subtitles.Single().start, 0.01);
            Check.Equal("1.2 \"β\"", clip.Tag("build"));
            Check.Equal(Game.ReadsBack ? CapturePath.Readback : CapturePath.Gpu, component.Recorder.CapturePath);
            _game.Expect("no back end for Direct3D11, so frames are read back", Game.ReadsBack ? 1 : 0);
        }

        [Test]
        public void ALiveRecorderWithDefaultsEndsOnARecentFrame()
        {
            using var recorder = new Recorder();
            _game.RunUntil(() => recorder.Statistics.FramesEncoded >= 10, "frames are encoded");
            Check.Equal(RecorderState.Recording, recorder.State);
            Task<SaveResult> save = Task.Run(() => recorder.SaveAsync());
            _game.RunUntil(() => save.IsCompleted, "the save ends");
            Clip clip = _game.Decode(save);
            clip.CheckPicture();
            Check.That(clip.Barcodes.Length >= 10 && clip.Barcodes.SequenceEqual(clip.Barcodes.OrderBy(n => n)), "frames in order");
            Check.That(clip.HasSound && recorder.Statistics.AudioFrames > 0, "sound");
        }

        [Test]
        public void EverySourceIsUprightAndKeepsItsGreyInBothColorSpaces()
        {
            new GameObject("Camera").AddComponent<Camera>();
            using var recorder = new Recorder(Game.Offline());
            foreach (ColorSpace space in new[] { ColorSpace.Gamma, ColorSpace.Linear })
            {
                Engine.ColorSpace = space;
                int linearGrey = space == ColorSpace.Linear ? 188 : 128;
                Records(new ScreenFrameSource(), 128);
                Records(new CameraFrameSource(), 128);
                Records(TextureOf(RenderTextureFormat.ARGB32, RenderTextureReadWrite.sRGB, RowOrder.TopFirst, FrameColor.Default), 128);
                Records(TextureOf(RenderTextureFormat.ARGBHalf, RenderTextureReadWrite.Linear, RowOrder.BottomFirst, FrameColor.Default), linearGrey);
                Records(TextureOf(RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear, RowOrder.BottomFirst, FrameColor.Srgb), 128);
                if (space == ColorSpace.Linear || !Game.ReadsBack)
                    Records(TextureOf(RenderTextureFormat.ARGB32, RenderTextureReadWrite.Linear, RowOrder.TopFirst, FrameColor.Linear), 188);
            }

            void Records(IFrameSource source, int grey)
            {
                recorder.FrameSource = source;
                _game.Run(3);
                Clip clip = _game.Decode(recorder.SaveAsync());
                clip.CheckBarcodes((0, _game.Number - 1));
                clip.CheckPicture(grey);
                _game.Drawn = null;
            }
        }

        [Test]
        public void ATextureMayBeRemadeResizedAndDestroyed()
        {
            TextureFrameSource source = TextureOf(RenderTextureFormat.ARGB32, RenderTextureReadWrite.Default, RowOrder.BottomFirst, FrameColor.Default);
            using var recorder = new Recorder(Game.Offline(), source);
            _game.Run(3);
            ((RenderTexture)source.Texture).Release();
            _game.Run(3);
            Check.Equal(Game.ReadsBack ? 0 : 1, Engine.PointerFetches - _fetchesBefore, "the number of native pointers fetched");

            for (int scale = 2; scale <= 4; scale++)
            {
                Object.DestroyImmediate(source.Texture);
                Engine.Screen = new Picture(160 * scale, 96 * scale);
                source.Texture = new RenderTexture(160 * scale, 96 * scale, 0);
                _game.Run(1);
            }
            Object.DestroyImmediate(source.Texture);
            _game.Drawn = null;
            _game.Run(6);
            Clip clip = _game.Decode(recorder.SaveAsync());
            clip.CheckBarcodes((0, 8));
            Check.Equal((160, 96), (clip.Width, clip.Height));
            Check.Equal(1, Engine.Surfaces.Count, "the number of stages left");
        }

        [Test]
        public void RecordingGoesOnAfterADeviceReset()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(5);
            Host.unity_host_reset_device();
            _game.Run(5);
            _game.Decode(recorder.SaveAsync()).CheckBarcodes((0, 9));
        }

        [Test]
        public void AFastGameIsThinnedBeforeAnyCopy()
        {
            Engine.FrameSeconds = 1.0 / 60;
            using var recorder = new Recorder(Game.Offline());
            _game.Run(20);
            Check.Equal("0 2 4 6 8 10 12 14 16 18", string.Join(" ", _game.Decode(recorder.SaveAsync()).Barcodes));
            RecorderStatistics statistics = recorder.Statistics;
            Check.Equal((10L, 10L, "x264", 160, 30), (statistics.FramesEncoded, statistics.FramesSkippedRate, statistics.Encoder, statistics.Width, statistics.FrameRate));
        }

        [Test]
        public void PausesLeaveNoGapAndLoseNoFrame()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(30);
            recorder.Pause();
            _game.Run(15);
            Engine.SetPaused(true);
            Engine.SetPaused(false);
            Check.Equal(RecorderState.Paused, recorder.State);
            _game.Run(15);
            recorder.Resume();
            _game.Run(30);
            Engine.SetPaused(true);
            _game.Run(30);
            Engine.SetPaused(false);
            _game.Run(30);

            Clip clip = _game.Decode(recorder.SaveAsync());
            clip.CheckBarcodes((0, 29), (60, 89), (120, 149));
            clip.CheckInSync(3);
            Check.Equal(60, recorder.Statistics.FramesSkippedPaused);
        }

        [Test]
        public void ClearCoversFramesOnTheirWayButNotAnEarlierSave()
        {
            using var recorder = new Recorder(Game.Offline());
            _game.Run(8);
            Host.unity_host_wait();
            Host.unity_host_hold(1);
            _game.Run(2);
            recorder.Clear();
            Host.unity_host_hold(0);
            _game.Run(5);
            Task<SaveResult> before = recorder.SaveAsync();
            _game.Decode(before).CheckBarcodes((10, 14));
            before = recorder.SaveAsync();
            recorder.Clear();
            _game.Decode(before).CheckBarcodes((10, 14));
            Check.Equal(SaveError.Empty, Game.Finished(recorder.SaveAsync()).Error);
            _game.Allow("There is no footage");
        }

        [Test]
        public void ASaveWaitsForTheRenderThreadAndOutlivesItsRecorder()
        {
            var recorder = new Recorder(Game.Offline());
            _game.Run(4);
            Host.unity_host_hold(1);
            _game.Run(2);
            Task<SaveResult> save = recorder.SaveAsync();
            recorder.Dispose();
            Host.unity_host_hold(0);
            _game.Decode(save).CheckBarcodes((0, 5));
            Check.Equal(SaveError.Invalid, Game.Finished(recorder.SaveAsync()).Error);
        }

        [Test]
        public void FramesMayComeInACommandBufferWithTimesOfTheirOwn()
        {
            var source = new ManualSource();
            using var recorder = new Recorder(Game.Offline(), source);
            var texture = new RenderTexture(160, 96, 0);
            using var commands = new CommandBuffer();
            _game.Drawn = picture => Surface.Of(texture).Fill(picture);
            Engine.Render = () =>
            {
                commands.Clear();
                source.Frames.Submit(new Frame(texture) { Commands = commands, Time = Engine.Seconds / 2 });
                Graphics.ExecuteCommandBuffer(commands);
            };
            _game.Mix = _ => { };
            _game.Run(9);
            Check.Equal("0 2 4 6 8", string.Join(" ", _game.Decode(recorder.SaveAsync()).Barcodes));
        }

        [Test]
        public void ASteadyFrameAllocatesNothing()
        {
            new GameObject("Camera").AddComponent<Camera>();
            TextureFrameSource texture = TextureOf(RenderTextureFormat.ARGB32, RenderTextureReadWrite.Default, RowOrder.BottomFirst, FrameColor.Default);
            RecorderBehaviour component = new GameObject("Recorder").AddComponent<RecorderBehaviour>();
            Recorder recorder = component.Recorder;
            _game.RunUntil(() => recorder.Statistics.FramesEncoded > 8, "frames are encoded");
            Action frame = () =>
            {
                _game.Run(1);
                recorder.Mark("marker");
                recorder.AddSubtitle("line");
                recorder.SetMetadata("key", "value");
                Check.That(recorder.Statistics.Encoder != null && recorder.State == RecorderState.Recording, "it records");
            };
            foreach (IFrameSource source in new IFrameSource[] { new ScreenFrameSource(), new CameraFrameSource(), texture })
            {
                recorder.FrameSource = source;
                Capture(3);
                long before = GC.GetAllocatedBytesForCurrentThread();
                Capture(6);
                Check.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before, $"the garbage of {source}");
            }

            long start = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Check.That(GC.GetAllocatedBytesForCurrentThread() > start, "the count sees one object");

            void Capture(int frames)
            {
                for (long end = recorder.Statistics.FramesCaptured + frames; recorder.Statistics.FramesCaptured < end; System.Threading.Thread.Sleep(8))
                    frame();
            }
        }

        TextureFrameSource TextureOf(RenderTextureFormat format, RenderTextureReadWrite encoding, RowOrder rows, FrameColor color)
        {
            var source = new TextureFrameSource(new RenderTexture(160, 96, 0, format, encoding)) { Rows = rows, Color = color };
            _game.Drawn = picture => Surface.Of(source.Texture).Fill(picture, rows == RowOrder.TopFirst);
            return source;
        }
    }
}
