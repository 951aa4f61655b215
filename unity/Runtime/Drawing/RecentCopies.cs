using System.Collections.Generic;
using UnityEngine;

namespace Lookback
{
    // The render targets that were copied in this frame or the last. A copy shows what a redaction
    // hides in a second place. Null is the screen. Main thread.
    static class RecentCopies
    {
        static readonly List<(RenderTexture source, bool inPlace, int frame)> s_Copies = new();

        public static void Add(RenderTexture source, RenderTexture destination)
        {
            for (int i = s_Copies.Count - 1; i >= 0; i--)
            {
                if (!IsRecent(s_Copies[i].frame))
                    s_Copies.RemoveAt(i);
            }
            s_Copies.Add((source, source == destination, Time.frameCount));
        }

        public static bool Spread(Redaction redaction, RenderTexture target)
        {
            foreach ((RenderTexture source, bool inPlace, int frame) in s_Copies)
            {
                if (source == target && IsRecent(frame) && (inPlace || !redaction.IgnoreOtherTextures))
                    return true;
            }
            return false;
        }

        // The count starts again with Play mode.
        static bool IsRecent(int frame) => Time.frameCount - frame is 0 or 1;
    }
}
