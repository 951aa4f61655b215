using System;
using System.Collections.Generic;
using System.Threading;

namespace Lookback
{
    // Runs steps in order, each once the frames before it have reached the library. Frames get
    // there from the render thread or a readback, some time after the game has moved on, so a save
    // made at once would lack the newest. Any thread.
    sealed class Sequencer
    {
        readonly Queue<(Func<bool> ready, long deadline, Action step)> _waiting = new Queue<(Func<bool>, long, Action)>();
        readonly long _patience;
        bool _watching;

        // A step runs after `patience` nanoseconds anyway: an event may never run.
        public Sequencer(long patience) => _patience = patience;

        public void Add(Func<bool> ready, Action step)
        {
            lock (_waiting)
            {
                _waiting.Enqueue((ready, RecorderClock.RealTime + _patience, step));
                if (Run(false) || _watching)
                    return;
                _watching = true;
            }
            // Not the thread pool, which the game may have filled.
            new Thread(Watch) { Name = "Lookback steps", IsBackground = true }.Start();
        }

        // Runs the steps that wait, and then this one, without waiting.
        public void RunNow(Action step)
        {
            lock (_waiting)
            {
                Run(true);
                step();
            }
        }

        // Runs it between steps.
        public void Exclusively(Action action)
        {
            lock (_waiting)
                action();
        }

        // Returns whether none is left.
        bool Run(bool all)
        {
            while (_waiting.TryPeek(out var next) && (all || next.ready() || RecorderClock.RealTime > next.deadline))
                Messages.Guard(_waiting.Dequeue().step);
            return _waiting.Count == 0;
        }

        void Watch()
        {
            while (true)
            {
                Thread.Sleep(1);
                lock (_waiting)
                {
                    if (!Run(false))
                        continue;
                    _watching = false;
                    return;
                }
            }
        }
    }
}
