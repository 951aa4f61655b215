// Checked against UnityCsReference, branches 2022.3 and 6000.0: AsyncGPUReadback.bindings.cs and NativeArray.cs.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using Unity.Collections;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Fake;

namespace Unity.Collections
{
    public enum Allocator { Temp = 2, Persistent = 4 }

    public enum NativeArrayOptions { UninitializedMemory = 0, ClearMemory = 1 }

    public partial struct NativeArray<T> : IDisposable where T : struct
    {
        internal IntPtr Memory;

        public NativeArray(int length, Allocator allocator, NativeArrayOptions options = NativeArrayOptions.ClearMemory) : this()
        {
            (Length, Memory) = (length, Marshal.AllocHGlobal(length * Marshal.SizeOf<T>()));
            Interlocked.Increment(ref Engine.NativeArrays);
        }

        public int Length { get; private set; }

        public bool IsCreated => Memory != IntPtr.Zero;

        public void Dispose()
        {
            Engine.Require(IsCreated, "The NativeArray is already disposed");
            UnityEngine.Rendering.AsyncGPUReadback.RequireIdle(Memory);
            Marshal.FreeHGlobal(Memory);
            Interlocked.Decrement(ref Engine.NativeArrays);
            this = default;
        }
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public static partial class NativeArrayUnsafeUtility
    {
        public static unsafe void* GetUnsafePtr<T>(this NativeArray<T> nativeArray) where T : struct
        {
            UnityEngine.Rendering.AsyncGPUReadback.RequireIdle(nativeArray.Memory);
            return (void*)nativeArray.Memory;
        }
    }
}

namespace UnityEngine.Rendering
{
    public partial struct AsyncGPUReadbackRequest
    {
        internal long Number;

        public bool done => Number <= AsyncGPUReadback.Completed;

        // Unity forgets a request a frame after it is done.
        public bool hasError => done && (Engine.ReadbacksFail || Number <= AsyncGPUReadback.Forgotten);

        public void WaitForCompletion() => AsyncGPUReadback.Complete(Number, int.MaxValue);
    }

    // A request takes two frames. Its memory is written only then, as on a GPU.
    public static unsafe partial class AsyncGPUReadback
    {
        static readonly Queue<Pending> s_Pending = new Queue<Pending>();
        static long s_Count;

        internal static long Completed { get; private set; }
        internal static long Forgotten { get; private set; }

        public static AsyncGPUReadbackRequest RequestIntoNativeArray<T>(ref NativeArray<T> output, Texture src, int mipIndex,
            GraphicsFormat dstFormat, Action<AsyncGPUReadbackRequest> callback = null) where T : struct
        {
            byte[] pixels = src.Use(src.Surface).Picture.Pixels;
            Engine.Require(output.Length * Marshal.SizeOf<T>() >= pixels.Length, "The NativeArray is too small");
            Engine.Require(dstFormat == src.graphicsFormat, "The fake converts no format");
            RequireIdle(output.Memory);
            var pending = new Pending
            {
                Request = new AsyncGPUReadbackRequest { Number = ++s_Count },
                Frame = Engine.FrameCount + 2,
                Copy = Marshal.AllocHGlobal(pixels.Length),
                Size = pixels.Length,
                Output = output.Memory,
                Callback = callback,
            };
            Marshal.Copy(pixels, 0, pending.Copy, pixels.Length);
            lock (s_Pending)
                s_Pending.Enqueue(pending);
            return pending.Request;
        }

        internal static void RequireIdle(IntPtr memory)
        {
            lock (s_Pending)
            {
                foreach (Pending pending in s_Pending)
                    Engine.Require(pending.Output != memory, "A readback is still writing to the NativeArray");
            }
        }

        internal static void BeginFrame()
        {
            Forgotten = Completed;
            Complete(long.MaxValue, Engine.FrameCount);
        }

        internal static void Complete(long upToNumber, int upToFrame)
        {
            Engine.RequireMainThread();
            while (s_Pending.TryPeek(out Pending next) && next.Request.Number <= upToNumber && next.Frame <= upToFrame)
            {
                lock (s_Pending)
                    s_Pending.Dequeue();
                Buffer.MemoryCopy((void*)next.Copy, (void*)next.Output, next.Size, next.Size);
                Marshal.FreeHGlobal(next.Copy);
                Completed = next.Request.Number;
                next.Callback?.Invoke(next.Request);
            }
        }

        struct Pending
        {
            public AsyncGPUReadbackRequest Request;
            public int Frame, Size;
            public IntPtr Copy, Output;
            public Action<AsyncGPUReadbackRequest> Callback;
        }
    }
}
