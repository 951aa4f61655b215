using System;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // Frames that the plug-in takes on the render thread, without leaving the GPU.
    sealed class GpuPath : IFramePath
    {
        static int s_CaptureFrame = int.MinValue;

        readonly uint _recorder;
        readonly Action<Outcome> _report;
        // The newest tickets, which is more than Unity queues. Zero is none.
        readonly IntPtr[] _tickets = new IntPtr[8];
        volatile int _newest;
        Result _problem;
        long _sent, _taken;

        public GpuPath(uint recorder, Action<Outcome> report) => (_recorder, _report) = (recorder, report);

        public static bool CapturedLastFrame => s_CaptureFrame == Time.frameCount - 1;

        public long Dropped => 0;

        public (long sent, long taken) Progress
        {
            get
            {
                // Events run in order, so one whose ticket is no longer kept has run if the oldest that is kept has.
                for (long next = Math.Max(_taken, _sent - _tickets.Length) + 1; next <= _sent && PluginDevice.HasRun(_tickets[next % _tickets.Length]); next++)
                    _taken = next;
                return (_sent, _taken);
            }
        }

        public bool MakeRoom() => true;

        public unsafe Outcome Send(Stage stage, in Frame frame, long time, in LentTextures textures)
        {
            var request = new CaptureRequest
            {
                StructSize = (uint)sizeof(CaptureRequest),
                Recorder = _recorder,
                TimeNs = time,
                Frame = new LentTexture
                {
                    Native = stage.Pointer,
                    Width = (uint)stage.Texture.width,
                    Height = (uint)stage.Texture.height,
                    Flags = frame.Rows == RowOrder.BottomFirst ? TextureFlags.BottomUp : 0,
                },
                Color = stage.Color,
                WhiteNits = frame.WhiteNits,
                PeakNits = frame.PeakNits,
                Textures = textures,
            };
            var outcome = new Outcome(Plugin.lookback_unity_request_capture(request, out RenderEvent capture));
            if (outcome.Result != Result.Ok)
                return outcome;
            int place = (_newest + 1) % _tickets.Length;
            _tickets[place] = capture.Ticket;
            _newest = place;
            _sent++;
            s_CaptureFrame = Time.frameCount;
            PluginDevice.Issue(capture, frame.Commands);
            return outcome;
        }

        public void Tick()
        {
            Result problem = Plugin.lookback_unity_recorder_problem(_recorder);
            if (problem != _problem && problem < 0)
                _report(new Outcome(problem));
            _problem = problem;
        }

        // Another thread cannot issue an event, but the next frame submits the work anyway.
        public Func<bool> Drain()
        {
            IntPtr capture = _tickets[_newest], poll = GameLoop.IsMainThread ? PluginDevice.Poll() : IntPtr.Zero;
            return () => PluginDevice.HasRun(capture) && PluginDevice.HasRun(poll);
        }

        public void Abandon()
        {
            foreach (IntPtr ticket in _tickets)
            {
                if (ticket != IntPtr.Zero)
                    Plugin.lookback_unity_cancel(ticket);
            }
        }

        public void Settle() => PluginDevice.Poll();

        public void Release()
        {
        }
    }
}
