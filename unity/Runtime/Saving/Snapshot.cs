using System;
using System.Threading;
using System.Threading.Tasks;
using Lookback.Native;

namespace Lookback
{
    /// <summary>
    /// The footage as it was at one instant, to save later or never. A recorder has at most four, and they end
    /// with it. Any thread may use one.
    /// </summary>
    public sealed class Snapshot : IDisposable
    {
        readonly RecorderCore _core;
        // Used only in the recorder's steps, which run one at a time.
        IntPtr _snapshot;
        Outcome _outcome = new Outcome(Result.Empty, "There was no footage when the snapshot was taken.");

        internal Snapshot(RecorderCore core)
        {
            _core = core;
            core.AfterFrames(recorder => _outcome = new Outcome(Library.lookback_snapshot_create(recorder.Pointer, out _snapshot)));
        }

        /// <summary>Like <see cref="Recorder.SaveAsync"/> at the snapshot's instant, as often as you like.</summary>
        public Task<SaveResult> SaveAsync(SaveOptions options = null, CancellationToken cancellationToken = default)
        {
            Job job = _core.NewJob(options, cancellationToken);
            _core.AfterFrames(recorder =>
            {
                if (_outcome.Failed)
                    job.Fail(_outcome);
                else
                    job.Start(_core.Directory, Save, recorder);
            }, job.Fail);
            return job.Task;
        }

        /// <summary>Frees the footage, once the saves that have begun are over.</summary>
        public void Dispose() => _core.AfterFrames(_ =>
        {
            Library.lookback_snapshot_release(_snapshot);
            (_snapshot, _outcome) = (IntPtr.Zero, new Outcome(Result.Invalid, "The snapshot is disposed."));
        });

        Result Save(in SaveRequest request, out IntPtr job) => Library.lookback_snapshot_save(_snapshot, request, out job);
    }
}
