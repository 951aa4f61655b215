using System;
using System.IO;
using Lookback;

namespace InstantReplay
{
    // Between the two libraries' settings and failures.
    static class Translation
    {
        public const double LongestRingSeconds = 3600;

        // A recording is written as it goes, so its ring only has to bridge the disk's delays.
        const double RecordingRingSeconds = 5;

        public static RecorderOptions ForReplay(in RealtimeEncodingOptions options)
        {
            RecorderOptions ours = ForRecording(options);
            long bytes = options.MaxMemoryUsageBytesForCompressedFrames;
            ours.RingSeconds = LongestRingSeconds;
            ours.RingBytes = bytes != 0 ? bytes : RealtimeEncodingOptions.Default.MaxMemoryUsageBytesForCompressedFrames;
            return ours;
        }

        public static RecorderOptions ForRecording(in RealtimeEncodingOptions options)
        {
            double rate = options.FixedFrameRate > 0 ? options.FixedFrameRate.Value : options.VideoOptions.FpsHint;
            uint audioBitrate = options.AudioOptions.Bitrate;
            return new RecorderOptions
            {
                Width = Saturate(options.VideoOptions.Width),
                Height = Saturate(options.VideoOptions.Height),
                FrameRate = Saturate(Math.Ceiling(rate)),
                VideoBitrate = Saturate(options.VideoOptions.Bitrate),
                AudioBitrate = audioBitrate == 0 ? 0 : (int)Math.Clamp(audioBitrate, 32_000, 320_000),
                RingSeconds = RecordingRingSeconds,
                ForceReadback = options.ForceReadback,
            };
        }

        public static Exception ToException(SaveResult failure) =>
            failure.Error is SaveError.IO or SaveError.DiskFull
                ? new IOException(failure.Message)
                : new InvalidOperationException(failure.Message);

        static int Saturate(double value) => (int)Math.Min(value, int.MaxValue);
    }
}
