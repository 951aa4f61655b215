// A game's code for Instant Replay for Unity 1.6.8, with each member, type and parameter name that we offer.
// It is compiled with no reference to Lookback's own assemblies.
using System;
using System.Threading.Tasks;
using InstantReplay;
using UniEnc;
using UnityEngine;
using UnityEngine.Rendering;

sealed class OwnFrames : IFrameProvider
{
    public event IFrameProvider.ProvideFrame OnFrameProvided;

    public void Show(Texture picture, CommandBuffer commands)
    {
        OnFrameProvided(new IFrameProvider.Frame(picture, 1.5));
        var shown = new IFrameProvider.Frame(texture: picture, timestamp: 1.5, dataStartsAtTop: true, commandBuffer: commands);
        shown.Timestamp += 1;
        (Texture _, double _, bool _, CommandBuffer _) = (shown.Texture, shown.Timestamp, shown.DataStartsAtTop, shown.CommandBuffer);
        OnFrameProvided(frame: shown);
    }

    public void Dispose() { }
}

sealed class OwnSound : IAudioSampleProvider
{
    public event IAudioSampleProvider.ProvideAudioSamples OnProvideAudioSamples;

    public void Play(ReadOnlySpan<float> block) => OnProvideAudioSamples(samples: block, channels: 2, sampleRate: 44100, timestamp: 0.5);

    public void Dispose() { }
}

// None of the classes is sealed.
sealed class OwnReplay : RealtimeInstantReplaySession
{
    public OwnReplay() : base(RealtimeEncodingOptions.Default) { }
}

static class CallSites
{
    static RealtimeEncodingOptions Options()
    {
        ref readonly RealtimeEncodingOptions defaults = ref RealtimeEncodingOptions.Default;
        VideoEncoderOptions video = defaults.VideoOptions;
        AudioEncoderOptions audio = defaults.AudioOptions;
        (uint, uint, uint, uint) picture = (video.Width, video.Height, video.FpsHint, video.Bitrate);
        (uint, uint, uint) sound = (audio.SampleRate, audio.Channels, audio.Bitrate);
        (video.Width, video.Height, video.FpsHint, video.Bitrate) = picture;
        (audio.SampleRate, audio.Channels, audio.Bitrate) = sound;
        (long _, int _, bool _) = (defaults.MaxMemoryUsageBytesForCompressedFrames, defaults.VideoInputQueueSize, defaults.ForceReadback);
        return new RealtimeEncodingOptions
        {
            VideoOptions = video,
            AudioOptions = audio,
            MaxMemoryUsageBytesForCompressedFrames = 5L << 30,
            MaxNumberOfRawFrameBuffers = defaults.MaxNumberOfRawFrameBuffers.GetValueOrDefault(2),
            FixedFrameRate = defaults.FixedFrameRate ?? 29.97,
            VideoInputQueueSize = 3,
            AudioInputQueueSizeSeconds = defaults.AudioInputQueueSizeSeconds ?? 0.5,
            VideoLagAdjustmentThreshold = defaults.VideoLagAdjustmentThreshold ?? 0.1,
            AudioLagAdjustmentThreshold = defaults.AudioLagAdjustmentThreshold ?? 0.1,
            ForceReadback = true,
        };
    }

    [Obsolete("So that it may use obsolete members.")]
    static (long, int, bool) Former(IFrameProvider.Frame frame)
    {
        var options = new RealtimeEncodingOptions { MaxMemoryUsageBytes = 1 << 20, AudioInputQueueSize = 60 };
        return (options.MaxMemoryUsageBytes, options.AudioInputQueueSize, frame.NeedFlipVertically);
    }

    static async Task<string> Replay(Action<Exception> report)
    {
        RealtimeEncodingOptions options = Options();
        using RealtimeInstantReplaySession plain = RealtimeInstantReplaySession.CreateDefault();
        using var byReference = new RealtimeInstantReplaySession(in options);
        using var inOrder = new RealtimeInstantReplaySession(options, new OwnFrames(), false, new OwnSound(), false, report);
        using var named = new RealtimeInstantReplaySession(options: options, frameProvider: null, disposeFrameProvider: true,
            audioSampleProvider: NullAudioSampleProvider.Instance, disposeAudioSampleProvider: true, onException: report);
        plain.Pause();
        if (plain.IsPaused)
            plain.Resume();
        ValueTask<string> all = plain.StopAndExportAsync();
        return named.State switch
        {
            SessionState.Recording => await named.StopAndExportAsync(seconds: 2.5, outputPath: "bug.mp4"),
            SessionState.Invalid => await inOrder.StopAndExportAsync(null, "bug.mp4"),
            SessionState.WaitForRecordingComplete or SessionState.Exporting or SessionState.Completed => await all,
            _ => nameof(SessionState.Transcoding),
        };
    }

    static async Task Record(Action<Exception> report)
    {
        using var plain = new UnboundedRecordingSession("match.mp4", RealtimeEncodingOptions.Default);
        using var inOrder = new UnboundedRecordingSession("match.mp4", Options(), new OwnFrames(), false, new OwnSound(), false, report);
        using var named = new UnboundedRecordingSession(outputPath: "match.mp4", options: Options(), frameProvider: null,
            disposeFrameProvider: true, audioSampleProvider: null, disposeAudioSampleProvider: true, onException: report);
        plain.Pause();
        if (plain.IsPaused)
            plain.Resume();
        ValueTask completion = plain.CompleteAsync();
        await completion;
    }

    static (IFrameProvider[], IAudioSampleProvider[]) Providers(Camera eye, AudioListener ear, IFrameProvider.ProvideFrame see,
        IAudioSampleProvider.ProvideAudioSamples hear)
    {
        using var screen = new ScreenshotFrameProvider();
        using var builtIn = new BuiltinCameraFrameProvider(camera: eye);
        using var universal = new InstantReplay.UniversalRP.RendererFeatureFrameProvider(camera: eye);
        using var anyListener = new UnityAudioSampleProvider();
        using var oneListener = new UnityAudioSampleProvider(listener: ear);
        NullAudioSampleProvider silence = NullAudioSampleProvider.Instance;
        screen.OnFrameProvided += see;
        builtIn.OnFrameProvided += see;
        universal.OnFrameProvided += see;
        anyListener.OnProvideAudioSamples += hear;
        silence.OnProvideAudioSamples += hear;
        silence.Dispose();
        return (new IFrameProvider[] { screen, builtIn, universal }, new IAudioSampleProvider[] { anyListener, oneListener, silence });
    }
}
