using System;
using UniEnc;

namespace InstantReplay
{
    /// <summary>The settings of a session.</summary>
    public struct RealtimeEncodingOptions
    {
        static readonly RealtimeEncodingOptions Defaults = new RealtimeEncodingOptions
        {
            VideoOptions = new VideoEncoderOptions { Width = 1280, Height = 720, FpsHint = 30, Bitrate = 2_500_000 },
            AudioOptions = new AudioEncoderOptions { SampleRate = 44_100, Channels = 2, Bitrate = 128_000 },
            MaxMemoryUsageBytesForCompressedFrames = 20 << 20,
            FixedFrameRate = 30,
            VideoInputQueueSize = 5,
            AudioInputQueueSizeSeconds = 1,
        };

        /// <summary>1280×720 at 30 fps and 2.5 Mbit/s, in 20 MiB.</summary>
        public static ref readonly RealtimeEncodingOptions Default => ref Defaults;

        /// <summary>The picture.</summary>
        public VideoEncoderOptions VideoOptions { get; set; }

        /// <summary>The sound.</summary>
        public AudioEncoderOptions AudioOptions { get; set; }

        /// <summary>The ring's size, which decides how much footage is kept, up to an hour.</summary>
        public long MaxMemoryUsageBytesForCompressedFrames { get; set; }

        /// <summary>The former name of <see cref="MaxMemoryUsageBytesForCompressedFrames"/>.</summary>
        [Obsolete("It is now called MaxMemoryUsageBytesForCompressedFrames.")]
        public long MaxMemoryUsageBytes
        {
            get => MaxMemoryUsageBytesForCompressedFrames;
            set => MaxMemoryUsageBytesForCompressedFrames = value;
        }

        /// <summary>Frames beyond this rate are skipped. Null takes <see cref="VideoEncoderOptions.FpsHint"/>.</summary>
        public double? FixedFrameRate { get; set; }

        /// <summary>Reads frames back through the CPU even where the plug-in could take them on the GPU.</summary>
        public bool ForceReadback { get; set; }

        /// <summary>Ignored: the encoder lends its own few surfaces.</summary>
        public int? MaxNumberOfRawFrameBuffers { get; set; }

        /// <summary>Ignored: the encoder lends its own few surfaces.</summary>
        public int VideoInputQueueSize { get; set; }

        /// <summary>Ignored: the queue for sound has one size.</summary>
        public double? AudioInputQueueSizeSeconds { get; set; }

        /// <summary>Ignored: the queue for sound has one size.</summary>
        [Obsolete("It has no effect.")]
        public int AudioInputQueueSize { get; set; }

        /// <summary>Ignored: a provider's clock is set right once it strays by 0.2 s.</summary>
        public double? VideoLagAdjustmentThreshold { get; set; }

        /// <summary>Ignored, likewise.</summary>
        public double? AudioLagAdjustmentThreshold { get; set; }
    }
}
