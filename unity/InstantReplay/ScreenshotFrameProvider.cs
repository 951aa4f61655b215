using System;
using Lookback;
using UnityEngine;

namespace InstantReplay
{
    /// <summary>The screen as the player sees it, with all UI. Use it on the main thread.</summary>
    public class ScreenshotFrameProvider : IFrameProvider
    {
        // Made only for a subscriber. A session takes the screen itself.
        RenderTexture _texture;

        /// <summary>Starts watching the ends of frames.</summary>
        public ScreenshotFrameProvider()
        {
            if (Application.isPlaying)
                GameLoop.Run();
            GameLoop.EndOfFrame.Add(Capture);
            Lifetime.PlayEnding.Add(Dispose);
        }

        /// <inheritdoc/>
        public event IFrameProvider.ProvideFrame OnFrameProvided;

        /// <summary>Stops, and frees its texture.</summary>
        public void Dispose()
        {
            GameLoop.EndOfFrame.Remove(Capture);
            Lifetime.PlayEnding.Remove(Dispose);
            FreeTexture();
            GC.SuppressFinalize(this);
        }

        void Capture()
        {
            if (OnFrameProvided == null || Screen.width <= 0 || Screen.height <= 0)
                return;
            if (_texture == null || _texture.width != Screen.width || _texture.height != Screen.height)
            {
                FreeTexture();
                _texture = new RenderTexture(Screen.width, Screen.height, 0, RenderTextureFormat.ARGB32, RenderTextureReadWrite.Default);
            }
            if (!_texture.IsCreated() && !_texture.Create())
                return;
            ScreenCapture.CaptureScreenshotIntoRenderTexture(_texture);
            OnFrameProvided(new IFrameProvider.Frame(_texture, Time.unscaledTimeAsDouble, SystemInfo.graphicsUVStartsAtTop) { ShowsScreen = true });
        }

        void FreeTexture()
        {
            if (_texture != null)
                UnityEngine.Object.Destroy(_texture);
            _texture = null;
        }
    }
}
