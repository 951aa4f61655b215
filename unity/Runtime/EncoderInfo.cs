using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using AOT;
using Lookback.Native;

namespace Lookback
{
    /// <summary>A video encoder, and whether it works on this machine.</summary>
    public sealed class EncoderInfo
    {
        // The library calls it before the probe returns, on the same thread.
        static readonly Reporter s_Reporter = Report;
        [ThreadStatic] static List<EncoderInfo> s_Found;

        unsafe EncoderInfo(in EncoderReport report)
        {
            (Name, Description, Problem) = (Utf8.Read(report.Name), Utf8.Read(report.Description), Utf8.Read(report.Problem));
            IsHardware = report.Hardware != 0;
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Reporter(IntPtr user, IntPtr report);

        /// <summary>Its name, for <see cref="RecorderOptions.Encoder"/>.</summary>
        public string Name { get; }

        /// <summary>What it is.</summary>
        public string Description { get; }

        /// <summary>Why it does not work here, or null if it does.</summary>
        public string Problem { get; }

        /// <summary>Whether it runs on the GPU.</summary>
        public bool IsHardware { get; }

        /// <summary>
        /// Tries each encoder in the background, which can take seconds. The list is empty if
        /// <see cref="RecorderOptions.Check"/> finds a problem.
        /// </summary>
        public static Task<IReadOnlyList<EncoderInfo>> ProbeAsync(RecorderOptions options = null)
        {
            RecorderOptions copy = options?.Clone() ?? new RecorderOptions();
            return Task.Run<IReadOnlyList<EncoderInfo>>(() =>
            {
                s_Found = new List<EncoderInfo>();
                if (PluginDevice.IsAvailable)
                    copy.Call(null, IntPtr.Zero, Probe);
                return s_Found;
            });
        }

        static Result Probe(in Options options) =>
            Library.lookback_probe_encoders(options, Marshal.GetFunctionPointerForDelegate(s_Reporter), IntPtr.Zero);

        [MonoPInvokeCallback(typeof(Reporter))]
        static unsafe void Report(IntPtr user, IntPtr report) => s_Found.Add(new EncoderInfo(*(EncoderReport*)report));
    }
}
