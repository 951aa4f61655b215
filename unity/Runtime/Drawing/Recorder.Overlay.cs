namespace Lookback
{
    public sealed partial class Recorder
    {
        /// <summary>
        /// What it draws into its clips: by default <see cref="Overlay.Shared"/>, and with null nothing.
        /// <see cref="Redaction"/> components apply whatever it is. Main thread.
        /// </summary>
        public Overlay Overlay
        {
            get => _core.ClipOverlay.Overlay;
            set => _core.ClipOverlay.Overlay = value;
        }
    }
}
