using System;
using System.Threading;
using Lookback.Native;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Lookback
{
    // Frames that AsyncGPUReadback brings to host memory. A thread of its own gives them to the
    // library's CPU source, whose conversion takes milliseconds.
    sealed unsafe class ReadbackPath : IFramePath, IDisposable
    {
        readonly RecorderHandle _recorder;
        readonly bool _offline;
        readonly Action<Outcome> _report;
        readonly Slot[] _slots = new Slot[4];
        readonly AutoResetEvent _wake = new AutoResetEvent(false);
        // Held while a frame is converted, so that none gets in after Abandon().
        readonly object _converting = new object();

        // Frames use the slots in turn. These count them.
        long _sent, _delivered, _abandoned, _dropped;
        volatile bool _released;
        // Drawn by a command buffer of the game's, which has yet to run.
        RenderTexture _unrequested;

        public ReadbackPath(RecorderHandle recorder, bool offline, Action<Outcome> report)
        {
            (_recorder, _offline, _report) = (recorder, offline, report);
            for (int i = 0; i < _slots.Length; i++)
                _slots[i] = new Slot(_wake);
            new Thread(Deliver) { Name = "Lookback readback", IsBackground = true }.Start();
        }

        public long Dropped => Interlocked.Read(ref _dropped);

        public (long sent, long taken) Progress => (_sent, Interlocked.Read(ref _delivered));

        bool HasRoom => _sent - Interlocked.Read(ref _delivered) < _slots.Length;

        public bool MakeRoom()
        {
            Tick();
            if (_offline && !HasRoom)
            {
                Settle();
                while (!HasRoom)
                    Thread.Sleep(1);
            }
            if (HasRoom)
                return true;
            Interlocked.Increment(ref _dropped);
            return false;
        }

        public Outcome Send(Stage stage, in Frame frame, long time, in LentTextures textures)
        {
            if (stage.Color != FrameColor.Srgb)
                return new Outcome(Result.Unsupported, "Frames that are read back cannot be HDR, or linear in a gamma project.");
            _slots[_sent % _slots.Length].Prepare(stage.Texture, frame.Rows, time);
            Interlocked.Increment(ref _sent);
            _unrequested = stage.Texture;
            if (frame.Commands == null)
                Request();
            return default;
        }

        public void Tick()
        {
            Request();
            foreach (Slot slot in _slots)
                slot.Poll();
        }

        public Func<bool> Drain()
        {
            long sent = Interlocked.Read(ref _sent);
            if (_offline && GameLoop.IsMainThread)
                Settle();
            return () => Interlocked.Read(ref _delivered) >= sent;
        }

        public void Abandon()
        {
            lock (_converting)
                _abandoned = Interlocked.Read(ref _sent);
        }

        public void Settle()
        {
            Request();
            foreach (Slot slot in _slots)
                slot.Await();
        }

        // It lingers until its readbacks are over. The worker then delivers them, and frees the memory.
        public void Release()
        {
            GameLoop.Tick.Add(Linger);
            GameLoop.Stopping.Add(Finish);
            Linger();
        }

        public void Dispose()
        {
            foreach (Slot slot in _slots)
                slot.Dispose();
        }

        void Request()
        {
            if (_unrequested is null)
                return;
            _slots[(_sent - 1) % _slots.Length].Request(_unrequested);
            _unrequested = null;
        }

        void Linger()
        {
            Tick();
            if (!Array.Exists(_slots, slot => slot.State == Slot.Progress.Reading))
                Finish();
        }

        void Finish()
        {
            GameLoop.Tick.Remove(Linger);
            GameLoop.Stopping.Remove(Finish);
            Settle();
            _released = true;
            _wake.Set();
        }

        void Deliver()
        {
            IntPtr source = IntPtr.Zero;
            bool failed = false;
            while (true)
            {
                bool released = _released;
                Slot slot = _slots[_delivered % _slots.Length];
                if (slot.State == Slot.Progress.Arrived || slot.State == Slot.Progress.Lost)
                {
                    if (slot.State == Slot.Progress.Lost || failed)
                        Interlocked.Increment(ref _dropped);
                    else
                        failed = !Capture(ref source, slot.Frame);
                    slot.State = Slot.Progress.Free;
                    Interlocked.Increment(ref _delivered);
                }
                else if (released)
                {
                    break;
                }
                else
                {
                    _wake.WaitOne();
                }
            }
            Dispose();
        }

        // False if there will never be a source. The recorder destroys the one that there is.
        bool Capture(ref IntPtr source, in CpuFrame frame)
        {
            if (!_recorder.TryEnter())
                return true;
            var outcome = new Outcome(source == IntPtr.Zero ? Library.lookback_cpu_create(_recorder.Pointer, out source) : Result.Ok);
            lock (_converting)
            {
                if (!outcome.Failed && _delivered >= _abandoned)
                    outcome = new Outcome(Library.lookback_cpu_capture(source, frame));
            }
            _recorder.Exit();
            if (outcome.Failed)
                _report(outcome);
            return source != IntPtr.Zero && outcome.Result != Result.Encoder;
        }

        sealed class Slot : IDisposable
        {
            public volatile Progress State;
            public CpuFrame Frame;

            readonly AutoResetEvent _wake;
            NativeArray<byte> _pixels;
            AsyncGPUReadbackRequest _request;

            public Slot(AutoResetEvent wake) => _wake = wake;

            public enum Progress
            {
                Free,
                Reading,
                Arrived,
                Lost,
            }

            public void Prepare(Texture texture, RowOrder rows, long time)
            {
                int size = texture.width * texture.height * 4;
                if (_pixels.Length != size)
                {
                    Dispose();
                    _pixels = new NativeArray<byte>(size, Allocator.Persistent, NativeArrayOptions.UninitializedMemory);
                }
                Frame = new CpuFrame
                {
                    StructSize = (uint)sizeof(CpuFrame),
                    Flags = rows == RowOrder.BottomFirst ? FrameFlags.BottomUp : 0,
                    TimeNs = time,
                    Pixels = _pixels.GetUnsafePtr(),
                    Width = (uint)texture.width,
                    Height = (uint)texture.height,
                };
            }

            // The format keeps the texture's curve, so that the bytes come unchanged.
            public void Request(RenderTexture texture)
            {
                State = Progress.Reading;
                if (texture == null)
                {
                    End(false);
                    return;
                }
                bool srgb = GraphicsFormatUtility.IsSRGBFormat(texture.graphicsFormat);
                _request = AsyncGPUReadback.RequestIntoNativeArray(ref _pixels, texture, 0,
                    srgb ? GraphicsFormat.R8G8B8A8_SRGB : GraphicsFormat.R8G8B8A8_UNorm);
            }

            // Call it in every frame: Unity forgets a request a frame after it is done.
            public void Poll()
            {
                if (State == Progress.Reading && (_request.done || _request.hasError))
                    End(!_request.hasError);
            }

            public void Await()
            {
                if (State != Progress.Reading)
                    return;
                _request.WaitForCompletion();
                End(!_request.hasError);
            }

            public void Dispose()
            {
                if (_pixels.IsCreated)
                    _pixels.Dispose();
            }

            void End(bool arrived)
            {
                State = arrived ? Progress.Arrived : Progress.Lost;
                _wake.Set();
            }
        }
    }
}
