using System;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    // A render texture or the screen, as the plug-in is told of it. Main thread.
    readonly struct RenderTarget
    {
        // Asking for a texture's name waits for the render thread, so the latest few are kept.
        static readonly (RenderTexture texture, NativeTexture native)[] s_Names = new (RenderTexture, NativeTexture)[8];
        static int s_Oldest;

        readonly RenderTexture _texture;

        // Null is the screen.
        public RenderTarget(RenderTexture texture) => _texture = texture;

        public bool IsScreen => _texture is null;

        public bool IsUsable => IsScreen ? Screen.width > 0 && Screen.height > 0
            : _texture != null && _texture.dimension == TextureDimension.Tex2D && (_texture.IsCreated() || _texture.Create());

        public bool IsBottomUp => !IsScreen || !SystemInfo.graphicsUVStartsAtTop;

        public int Width => IsScreen ? Screen.width : _texture.width;

        public int Height => IsScreen ? Screen.height : _texture.height;

        // A shader's numbers mean the same in every target of a project, but only an sRGB format encodes them.
        public FrameColor Color =>
            IsScreen ? FrameColor.Default
            : QualitySettings.activeColorSpace == ColorSpace.Linear && !_texture.sRGB ? FrameColor.Linear : FrameColor.Srgb;

        // Unlike a texture's pointer, this costs no wait, and so is never stale.
        public IntPtr GetBuffer()
        {
            if (!IsScreen)
                return _texture.colorBuffer.GetNativeRenderBufferPtr();
            RenderTexture active = RenderTexture.active;
            RenderTexture.active = null;
            IntPtr buffer = Graphics.activeColorBuffer.GetNativeRenderBufferPtr();
            RenderTexture.active = active;
            return buffer;
        }

        public LentTexture Describe(bool withName) => new()
        {
            Native = withName ? GetName() : IntPtr.Zero,
            Width = (uint)Width,
            Height = (uint)Height,
            Flags = IsBottomUp ? TextureFlags.BottomUp : 0,
        };

        public void SetIn(CommandBuffer commands) =>
            commands.SetRenderTarget(IsScreen ? new RenderTargetIdentifier(BuiltinRenderTextureType.CameraTarget) : new RenderTargetIdentifier(_texture));

        IntPtr GetName()
        {
            foreach ((RenderTexture texture, NativeTexture native) in s_Names)
            {
                if (ReferenceEquals(texture, _texture))
                    return native.PointerTo(_texture);
            }
            s_Oldest = (s_Oldest + 1) % s_Names.Length;
            s_Names[s_Oldest].texture = _texture;
            return (s_Names[s_Oldest].native ??= new NativeTexture()).PointerTo(_texture);
        }
    }
}
