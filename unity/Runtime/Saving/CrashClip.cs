using System;
using System.Threading;
using System.Threading.Tasks;
using Lookback.Native;

namespace Lookback
{
    /// <summary>The footage of a run that crashed or was killed. It stays on disk until it is saved or discarded.</summary>
    public sealed class CrashClip
    {
        // A new recorder moves a crashed ring to this name.
        const string Suffix = ".crashed";

        readonly string _ringPath, _directory;
        readonly long _lastFrame;

        CrashClip(string ringPath, string directory, in RingInfo info)
        {
            (_ringPath, _directory, _lastFrame) = (ringPath, directory, info.LastFrameEpochNs);
            Seconds = Amounts.Seconds(info.DurationNs);
        }

        /// <summary>The footage's length.</summary>
        public double Seconds { get; }

        /// <summary>When its last frame was recorded.</summary>
        public DateTimeOffset Time => DateTimeOffset.FromUnixTimeMilliseconds(_lastFrame / Amounts.Millisecond);

        // Null once it is gone.
        string File => Array.Find(Candidates(_ringPath), path => Holds(path, out RingInfo info) && info.LastFrameEpochNs == _lastFrame);

        /// <summary>Finds what a recorder with these options left, or returns null. It needs no recorder. Main thread.</summary>
        public static CrashClip Find(RecorderOptions options = null)
        {
            options ??= new RecorderOptions();
            if (options.Check() != null)
                return null;
            foreach (string path in Candidates(options.FullRingPath))
            {
                if (Holds(path, out RingInfo info))
                    return new CrashClip(options.FullRingPath, options.FullDirectory, info);
            }
            return null;
        }

        /// <summary>Saves it as a clip, by default named "crash", and then discards it. Any thread.</summary>
        public unsafe Task<SaveResult> SaveAsync(SaveOptions options = null, CancellationToken cancellationToken = default)
        {
            var job = new Job(options, Conclude, cancellationToken);
            job.Options.Name ??= "crash";
            byte[] file = Utf8.Copy(File);
            if (file == null)
                job.Fail(new Outcome(Result.Empty, "The crash's footage is already saved or discarded."));
            else
                job.Start(_directory, Recover, null);
            return job.Task;

            Result Recover(in SaveRequest request, out IntPtr started)
            {
                fixed (byte* path = file)
                    return Library.lookback_recover(path, request, out started);
            }
        }

        /// <summary>Deletes it. Any thread.</summary>
        public void Discard()
        {
            if (File is string file && Paths.Delete(file) is { Failed: true } failure)
                Messages.Warn(failure.Message);
        }

        static string[] Candidates(string ringPath) => new[] { ringPath, ringPath + Suffix };

        static unsafe bool Holds(string path, out RingInfo info)
        {
            info = new RingInfo { StructSize = (uint)sizeof(RingInfo) };
            fixed (byte* name = Utf8.Copy(path))
                return Library.lookback_inspect_ring(name, ref info) == Result.Ok && info.State == RingState.Crashed && info.Bytes > 0;
        }

        SaveResult Conclude(SaveResult result)
        {
            if (result.Succeeded)
                Discard();
            return result;
        }
    }
}
