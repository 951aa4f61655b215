using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace InstantReplay
{
    /// <summary>Gives a session its frames.</summary>
    public interface IFrameProvider : IDisposable
    {
        /// <summary>Takes one frame.</summary>
        public delegate void ProvideFrame(Frame frame);

        /// <summary>Raise it on the main thread for each frame.</summary>
        event ProvideFrame OnFrameProvided;

        /// <summary>A texture to record, and when it was shown.</summary>
        public struct Frame
        {
            /// <summary>Each argument becomes the property of its name.</summary>
            public Frame(Texture texture, double timestamp, bool dataStartsAtTop = false,
                CommandBuffer commandBuffer = null) : this()
            {
                Texture = texture;
                Timestamp = timestamp;
                DataStartsAtTop = dataStartsAtTop;
                CommandBuffer = commandBuffer;
            }

            /// <summary>The picture.</summary>
            public Texture Texture { get; }

            /// <summary>In seconds, on a clock of the provider's choice.</summary>
            public double Timestamp { get; set; }

            /// <summary>The texture's first row is the top of the picture, which is not Unity's usual order.</summary>
            public bool DataStartsAtTop { get; }

            /// <summary>The former name of <see cref="DataStartsAtTop"/>.</summary>
            [Obsolete("It is now called DataStartsAtTop.")]
            public bool NeedFlipVertically => DataStartsAtTop;

            /// <summary>If set, the capture is added to it for the provider to execute. Otherwise it is done at once.</summary>
            public CommandBuffer CommandBuffer { get; }

            // What a built-in provider's frame shows, for redactions. They are as in Lookback's own Frame.
            internal bool ShowsScreen { get; set; }

            internal Camera Camera { get; set; }

            internal List<Camera> Stack { get; set; }
        }
    }
}
