using System;
using System.Threading;

namespace Lookback.Native
{
    // A native recorder that any thread may use while another closes it. A use takes no lock, so
    // the mixer's thread never waits, and the last user to leave does the closing.
    sealed class RecorderHandle
    {
        const int ClosingBit = 1 << 30;

        static int s_Open, s_Closing;

        int _users;

        public RecorderHandle(uint id, IntPtr pointer)
        {
            (Id, Pointer) = (id, pointer);
            Interlocked.Increment(ref s_Open);
        }

        public static bool AnyOpen => Volatile.Read(ref s_Open) > 0;

        // Whether a recorder that was disposed may still hold its ring file.
        public static bool AnyClosing => Volatile.Read(ref s_Closing) > 0 || Plugin.lookback_unity_closing_count() > 0;

        public uint Id { get; }

        // Valid between TryEnter() and Exit().
        public IntPtr Pointer { get; }

        public bool TryEnter()
        {
            while (true)
            {
                int users = Volatile.Read(ref _users);
                if ((users & ClosingBit) != 0)
                    return false;
                if (Interlocked.CompareExchange(ref _users, users + 1, users) == users)
                    return true;
            }
        }

        // For a caller that has entered, and hands a use of its own to another thread.
        public void EnterAgain() => Interlocked.Increment(ref _users);

        public void Exit()
        {
            if (Interlocked.Decrement(ref _users) != ClosingBit)
                return;
            Plugin.lookback_unity_close_recorder(Id);
            Interlocked.Decrement(ref s_Closing);
            Interlocked.Decrement(ref s_Open);
        }

        // Call each once, in this order.
        public static void AnnounceClose() => Interlocked.Increment(ref s_Closing);

        public void Close()
        {
            Interlocked.Add(ref _users, ClosingBit + 1);
            Exit();
        }
    }
}
