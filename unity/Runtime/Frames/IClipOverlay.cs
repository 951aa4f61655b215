using System;
using Lookback.Native;

namespace Lookback
{
    // What a recorder needs of the overlay that it draws into its clips. Main thread.
    interface IClipOverlay
    {
        // The lookback_overlay, read when the recorder opens. The recorder keeps its own reference.
        IntPtr Handle { get; }

        // Called before each capture, to bring the layers up to date and lend their textures. False
        // drops the frame. A frame that is read back shows no lent texture.
        bool PrepareCapture(ref LentTextures textures);
    }
}
