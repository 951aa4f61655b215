using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Lookback.Native;

namespace Lookback
{
    // A native job as a task. A thread of its own watches it, so that it ends even while the main
    // thread is blocked or the application is paused. Any thread.
    sealed class Job
    {
        const long ProgressInterval = 50 * Amounts.Millisecond;

        static readonly List<Job> s_Running = new List<Job>();

        readonly TaskCompletionSource<SaveResult> _completion =
            new TaskCompletionSource<SaveResult>(TaskCreationOptions.RunContinuationsAsynchronously);
        readonly CancellationToken _cancellation;
        readonly Func<SaveResult, SaveResult> _conclude;
        // Guarded by s_Running. Zero before the start and after the end.
        IntPtr _job;

        // `conclude` sees the result before the task does, and may replace it.
        public Job(SaveOptions options, Func<SaveResult, SaveResult> conclude, CancellationToken cancellation) =>
            (Options, _conclude, _cancellation) = (SaveOptions.CopyOf(options), conclude, cancellation);

        public static bool AnyRunning
        {
            get
            {
                lock (s_Running)
                    return s_Running.Count > 0;
            }
        }

        public SaveOptions Options { get; }

        public Task<SaveResult> Task => _completion.Task;

        public static void CancelAll()
        {
            lock (s_Running)
                s_Running.ForEach(job => job.Use(Library.lookback_job_cancel));
        }

        // `keptOpen`, which the caller has entered, stays open until the job ends. It may be null.
        public void Start(string directory, SaveOptions.NativeCall call, RecorderHandle keptOpen)
        {
            IntPtr job = IntPtr.Zero;
            Outcome outcome = _cancellation.IsCancellationRequested
                ? new Outcome(Result.Cancelled, null)
                : Options.Call(directory, call, out job);
            if (outcome.Failed)
            {
                Fail(outcome);
                return;
            }

            lock (s_Running)
            {
                _job = job;
                s_Running.Add(this);
            }
            keptOpen?.EnterAgain();
            new Thread(() => Watch(job, keptOpen)) { Name = "Lookback save", IsBackground = true }.Start();
        }

        public void Fail(Outcome outcome) => End(new SaveResult(outcome));

        // Ends a recording. The caller has entered its recorder.
        public void Finish() => Use(Library.lookback_job_finish);

        void Use(Action<IntPtr> call)
        {
            lock (s_Running)
            {
                if (_job != IntPtr.Zero)
                    call(_job);
            }
        }

        unsafe void Watch(IntPtr job, RecorderHandle keptOpen)
        {
            var info = new JobInfo { StructSize = (uint)sizeof(JobInfo) };
            Outcome outcome;
            using (_cancellation.Register(() => Use(Library.lookback_job_cancel)))
            {
                do
                {
                    outcome = new Outcome(Library.lookback_job_wait(job, ProgressInterval));
                    ulong reported = info.BytesWritten;
                    if (Library.lookback_job_get_info(job, ref info) == Result.Ok && info.BytesWritten != reported && Options.Progress != null)
                        Report(new SaveProgress(info));
                }
                while (outcome.Result == Result.Pending);
            }

            var result = new SaveResult(outcome, Utf8.Read(Library.lookback_job_path(job)), info);
            lock (s_Running)
                _job = IntPtr.Zero;
            Library.lookback_job_release(job);
            keptOpen?.Exit();
            End(result);
            lock (s_Running)
                s_Running.Remove(this);
        }

        void Report(SaveProgress progress) => Messages.Guard(() => Options.Progress.Report(progress));

        void End(SaveResult result)
        {
            if (result.Error == SaveError.Cancelled && _cancellation.IsCancellationRequested)
                _completion.TrySetCanceled(_cancellation);
            else
                _completion.TrySetResult(_conclude(result));
        }
    }
}
