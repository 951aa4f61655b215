using System;
using System.Threading;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    // A recorder's frames: picks those that are due, stages them, and sends them by the path that
    // suits the renderer. Main thread, unless a member says otherwise.
    sealed class FrameCapture
    {
        static readonly Func<bool> s_Arrived = () => true;

        readonly RecorderCore _core;
        readonly FramePacer _pacer;
        readonly SourceClock _sourceClock = new SourceClock();
        readonly Stage _stage = new Stage();
        volatile IFramePath _path;
        long _skippedRate, _skippedPaused;
        int _stretch;

        public FrameCapture(RecorderCore core, int rate) => (_core, _pacer) = (core, new FramePacer(rate));

        // These: any thread.
        public CapturePath Path => _path is GpuPath ? CapturePath.Gpu : _path != null ? CapturePath.Readback : CapturePath.None;

        public Func<bool> Drain() => _path?.Drain() ?? s_Arrived;

        public void Abandon() => _path?.Abandon();

        public void AddTo(ref Stats stats)
        {
            stats.FramesSkippedRate += (ulong)Interlocked.Read(ref _skippedRate);
            stats.FramesSkippedPaused += (ulong)Interlocked.Read(ref _skippedPaused);
            stats.FramesDroppedGpu += (ulong)(_path?.Dropped ?? 0);
        }

        public bool WantsFrame() => Wants(_core.Clock.Now());

        public bool Submit(in Frame frame)
        {
            Texture texture = frame.Texture;
            if (texture == null || (texture is RenderTexture target && !target.IsCreated()))
                return false;
            if (texture.dimension != TextureDimension.Tex2D)
                return Refuse("A frame must be a 2D texture, not an array, a cube or a volume.");
            if (frame.Time.HasValue && !double.IsFinite(frame.Time.Value))
                return Refuse("A frame's time must be a finite number.");

            long time = _core.Clock.Now();
            if (frame.Time.HasValue)
            {
                long given = Amounts.Nanoseconds(frame.Time.Value);
                time = _core.Clock.IsOffline ? given : _sourceClock.Map(given, time);
            }
            if (!Begin(time, texture.width, texture.height, texture, frame.Color))
                return false;

            if (frame.Commands != null)
            {
                frame.Commands.Blit(texture, _stage.Texture);
                return Send(frame, time);
            }
            RenderTexture active = RenderTexture.active;
            Graphics.Blit(texture, _stage.Texture);
            RenderTexture.active = active;
            return Send(frame, time);
        }

        // At the end of a frame.
        public void SubmitScreen()
        {
            long time = _core.Clock.Now();
            if (!Begin(time, Screen.width, Screen.height, null, FrameColor.Default))
                return;
            ScreenCapture.CaptureScreenshotIntoRenderTexture(_stage.Texture);
            Send(new Frame { ShowsScreen = true, Rows = SystemInfo.graphicsUVStartsAtTop ? RowOrder.TopFirst : RowOrder.BottomFirst }, time);
        }

        public void Tick() => _path?.Tick();

        public void Settle() => _path?.Settle();

        public void Release()
        {
            _path?.Release();
            _stage.Release();
        }

        bool Wants(long time)
        {
            if (!_core.TakesFrames)
                return false;
            if (_core.IsPaused)
            {
                Interlocked.Increment(ref _skippedPaused);
                return false;
            }
            if (_stretch != _core.Stretch)
            {
                _stretch = _core.Stretch;
                _pacer.Restart();
            }
            if (_pacer.IsDue(time))
                return (_path ??= ChoosePath()) != null;
            Interlocked.Increment(ref _skippedRate);
            return false;
        }

        // A minimised window may have no size.
        bool Begin(long time, int width, int height, Texture source, FrameColor color) =>
            width > 0 && height > 0 && Wants(time) && _path.MakeRoom() && _stage.Prepare(width, height, source, color);

        bool Send(in Frame frame, long time)
        {
            if (!_core.ClipOverlay.Prepare(frame, _path.Progress))
                return Refuse("Frames are dropped, because their redactions cannot be drawn.");
            LentTextures textures = _path is GpuPath ? _core.ClipOverlay.Lend(frame) : default;
            Outcome outcome = _path.Send(_stage, frame, _pacer.Take(time), textures);
            return outcome.Failed ? Refuse(outcome.Message) : outcome.Result == Result.Ok;
        }

        bool Refuse(string reason)
        {
            _core.Report(new Outcome(Result.Invalid, reason));
            return false;
        }

        // Null while there is no device.
        IFramePath ChoosePath()
        {
            Device device = PluginDevice.Current;
            GraphicsDeviceType renderer = SystemInfo.graphicsDeviceType;
            bool forced = _core.Options.ForceReadback;
            if (!forced && device.Backend > Backend.Unsupported)
                return new GpuPath(_core.Handle.Id, _core.Note);
            if (!forced && device.Backend == Backend.NoDevice && device.OnEvent != IntPtr.Zero)
                return null;
            if (!SystemInfo.supportsAsyncGPUReadback)
            {
                _core.Fail(new Outcome(Result.Unsupported, $"{renderer} has no AsyncGPUReadback here, so no frames can be recorded."));
                return null;
            }
            if (!forced)
                Messages.Say($"The plug-in has no back end for {renderer}, so frames are read back with AsyncGPUReadback, which costs more.");
            return new ReadbackPath(_core.Handle, _core.Clock.IsOffline, _core.Report);
        }
    }
}
