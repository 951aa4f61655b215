using System.Threading.Tasks;

namespace Lookback
{
    /// <summary>A file that grows without limit, and plays even if the process is killed. Any thread may use it.</summary>
    public sealed class Recording
    {
        readonly RecorderCore _core;
        readonly Job _job;

        internal Recording(RecorderCore core, Job job) => (_core, _job) = (core, job);

        /// <summary>Ends when the file is complete, or earlier if the recording fails or is cancelled.</summary>
        public Task<SaveResult> Completion => _job.Task;

        /// <summary>Ends the recording on the newest frame, as disposing of the recorder does.</summary>
        /// <returns><see cref="Completion"/>.</returns>
        public Task<SaveResult> FinishAsync()
        {
            _core.AfterFrames(_ => _job.Finish());
            return Completion;
        }
    }
}
