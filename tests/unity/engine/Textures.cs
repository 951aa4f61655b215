// Checked against UnityCsReference, branches 2022.3 and 6000.0: Texture.bindings.cs, Texture.cs,
// GraphicsEnums.cs, GraphicsFormatUtility.bindings.cs and Graphics.cs.
using System;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum TextureFormat { RGBA32 = 4 }

    public enum RenderTextureFormat { ARGB32 = 0, ARGBHalf = 2, Default = 7 }

    public enum RenderTextureReadWrite { Default = 0, Linear = 1, sRGB = 2 }

    public partial class Texture : Object
    {
        internal Surface Surface;
        TextureDimension _dimension = TextureDimension.Tex2D;

        public virtual int width => Use(Surface.Picture.Width);
        public virtual int height => Use(Surface.Picture.Height);
        public virtual GraphicsFormat graphicsFormat => Use(Surface.Format);
        public virtual TextureDimension dimension { get => Use(_dimension); set => _dimension = Use(value); }
        public uint updateCount { get; internal set; }

        public IntPtr GetNativeTexturePtr() => Use(Surface).FetchNativePointer();

        internal override void OnDestroyed() => Surface.Release();
    }

    public sealed partial class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear)
        {
            Surface = Use(new Surface(width, height, Surface.EightBits(!linear)));
            Surface.Create();
        }
    }

    public partial class RenderTexture : Texture
    {
        static RenderTexture s_Active;

        public RenderTexture(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite readWrite) =>
            Surface = Use(new Surface(width, height, format == RenderTextureFormat.ARGBHalf
                ? GraphicsFormat.R16G16B16A16_SFloat
                : Surface.EightBits(readWrite != RenderTextureReadWrite.Linear)));

        public RenderTexture(int width, int height, int depth)
            : this(width, height, depth, RenderTextureFormat.Default, RenderTextureReadWrite.Default) { }

        public static RenderTexture active { get => Engine.OnMainThread(s_Active); set => s_Active = Engine.OnMainThread(value); }

        public RenderBuffer colorBuffer => new RenderBuffer { Pointer = Use(Surface).RenderBuffer };

        public bool Create() => Use(Surface).Create();

        public bool IsCreated() => Use(Surface).IsCreated;

        public void Release() => Use(Surface).Release();
    }

    public partial struct RenderBuffer
    {
        internal IntPtr Pointer;

        public IntPtr GetNativeRenderBufferPtr() => Pointer;
    }
}

namespace UnityEngine.Rendering
{
    public enum TextureDimension { Unknown = -1, None = 0, Any = 1, Tex2D = 2, Tex3D = 3, Cube = 4, Tex2DArray = 5 }
}

namespace UnityEngine.Experimental.Rendering
{
    public enum GraphicsFormat { None = 0, R8G8B8A8_SRGB = 4, R8G8B8A8_UNorm = 8, R16G16B16A16_SFloat = 48 }

    public partial class GraphicsFormatUtility
    {
        public static bool IsSRGBFormat(GraphicsFormat format) => format == GraphicsFormat.R8G8B8A8_SRGB;
    }
}
