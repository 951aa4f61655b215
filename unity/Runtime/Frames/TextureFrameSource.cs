using UnityEngine;

namespace Lookback
{
    /// <summary>Any 2D texture, as it is at the end of each frame.</summary>
    public sealed class TextureFrameSource : IFrameSource
    {
        FrameSink _sink;

        /// <summary>Makes a source of that texture.</summary>
        public TextureFrameSource(Texture texture) => Texture = texture;

        /// <summary>It may be replaced, resized or destroyed. While there is none, the clip holds its last frame.</summary>
        public Texture Texture { get; set; }

        /// <summary>Which of its rows comes first.</summary>
        public RowOrder Rows { get; set; }

        /// <summary>What its numbers mean.</summary>
        public FrameColor Color { get; set; }

        // Batch mode has no end of a frame.
        static Subscribers Moment => Application.isBatchMode ? GameLoop.Tick : GameLoop.EndOfFrame;

        /// <inheritdoc/>
        public void Attach(FrameSink sink)
        {
            _sink = SourceSlot.Claim(_sink, sink);
            Moment.Add(Capture);
        }

        /// <inheritdoc/>
        public void Detach()
        {
            Moment.Remove(Capture);
            _sink = null;
        }

        void Capture() => _sink.Submit(new Frame(Texture) { Rows = Rows, Color = Color });
    }
}
