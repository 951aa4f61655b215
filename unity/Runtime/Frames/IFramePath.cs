using System;
using Lookback.Native;

namespace Lookback
{
    // One way from the stage to the encoder. Main thread, unless a member says otherwise.
    interface IFramePath
    {
        // Frames lost on the way, which the library never saw. Any thread.
        long Dropped { get; }

        // How many frames it has sent, and how many of the first have all reached the library or never will.
        (long sent, long taken) Progress { get; }

        // Comes before the stage is drawn into. False drops the frame.
        bool MakeRoom();

        Outcome Send(Stage stage, in Frame frame, long time, in LentTextures textures);

        void Tick();

        // Hurries the frames sent so far. The result says whether they have arrived. Any thread.
        Func<bool> Drain();

        // Keeps the frames that are still on their way out of the clip. Any thread.
        void Abandon();

        // No more frames of the game's will come for now, so it may wait for the GPU.
        void Settle();

        void Release();
    }
}
