using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>Which row of a picture comes first in its texture's memory.</summary>
    public enum RowOrder
    {
        /// <summary>The bottom, as in any texture that looks upright on a RawImage.</summary>
        BottomFirst = 0,
        /// <summary>The top, as in a copy of the screen on Vulkan, Metal and Direct3D.</summary>
        TopFirst = 1,
    }

    /// <summary>What the numbers stored in a texture mean.</summary>
    [CName("lookback_color")]
    public enum FrameColor
    {
        /// <summary>What they mean to Unity, given the project's colour space and the texture's format.</summary>
        Default = 0,
        /// <summary>Ready for an SDR display, whatever the format.</summary>
        Srgb = 1,
        /// <summary>Linear light with white at 1. Brighter values clip.</summary>
        Linear = 2,
        /// <summary>HDR: linear BT.709 with 80 nits at 1. It is tone-mapped.</summary>
        ScRgb = 3,
        /// <summary>HDR10: BT.2020 with the ST 2084 curve. It is tone-mapped.</summary>
        Pq = 4,
    }

    /// <summary>A picture for a <see cref="FrameSink"/>. Only the texture is required.</summary>
    public struct Frame
    {
        /// <summary>Makes a frame of an ordinary texture, as it is now.</summary>
        public Frame(Texture texture) : this() => Texture = texture;

        /// <summary>Any 2D texture. It is copied, so it may be changed or destroyed afterwards.</summary>
        public Texture Texture { get; set; }

        /// <summary>Which of its rows comes first.</summary>
        public RowOrder Rows { get; set; }

        /// <summary>What its numbers mean.</summary>
        public FrameColor Color { get; set; }

        /// <summary>For HDR, the brightness that becomes white in the clip. Zero is the library's default.</summary>
        public float WhiteNits { get; set; }

        /// <summary>For HDR, the brightest that the picture gets. Zero is the library's default.</summary>
        public float PeakNits { get; set; }

        /// <summary>
        /// Seconds on any steady clock of yours, or null for now. An offline recorder takes them to be
        /// on the clock of Time.time.
        /// </summary>
        public double? Time { get; set; }

        /// <summary>
        /// A buffer that takes the capture's commands, or null to run them at once. Execute it once, in this
        /// frame and outside any render pass. The commands change its render target.
        /// </summary>
        public CommandBuffer Commands { get; set; }

        /// <summary>
        /// Whether it is a picture of the whole screen. A <see cref="Redaction"/> needs this or <see cref="Camera"/> to find its
        /// place, unless the texture is a camera's target. Otherwise it hides the whole frame.
        /// </summary>
        public bool ShowsScreen { get; set; }

        /// <summary>The camera of whose viewport it is a picture, or null.</summary>
        public Camera Camera { get; set; }

        // Or else all the cameras that drew it, each over the whole of it.
        internal List<Camera> Stack { get; set; }
    }
}
