namespace InstantReplay
{
    /// <summary>Where a <see cref="RealtimeInstantReplaySession"/> is in its one use.</summary>
    public enum SessionState
    {
        /// <summary>Its export failed, or it was disposed without one.</summary>
        Invalid,

        /// <summary>It records, or is paused.</summary>
        Recording,

        /// <summary>Never reported: waiting for the last frames is part of exporting.</summary>
        WaitForRecordingComplete,

        /// <summary>The same as <see cref="Exporting"/>.</summary>
        Transcoding,

        /// <summary>The clip is being written.</summary>
        Exporting = Transcoding,

        /// <summary>The clip is complete.</summary>
        Completed,
    }
}
