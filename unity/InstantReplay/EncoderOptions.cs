namespace UniEnc
{
    /// <summary>The picture of a session's clips. Zero takes Lookback's default.</summary>
    public struct VideoEncoderOptions
    {
        /// <summary>The clip's width. Frames are scaled to fit, and centred on black.</summary>
        public uint Width { get; set; }

        /// <summary>The clip's height.</summary>
        public uint Height { get; set; }

        /// <summary>The highest frame rate, where no fixed one is given.</summary>
        public uint FpsHint { get; set; }

        /// <summary>In bit/s.</summary>
        public uint Bitrate { get; set; }
    }

    /// <summary>The sound of a session's clips.</summary>
    public struct AudioEncoderOptions
    {
        /// <summary>Ignored: clips have 48 kHz.</summary>
        public uint SampleRate { get; set; }

        /// <summary>Ignored: clips are stereo.</summary>
        public uint Channels { get; set; }

        /// <summary>In bit/s, brought within 32,000 to 320,000. Zero is 128,000.</summary>
        public uint Bitrate { get; set; }
    }
}
