using System;
using UnityEngine.Experimental.Rendering;

namespace UnityEngine.Fake
{
    // RGBA bytes as they are stored, with the bottom row first unless a test says otherwise.
    public sealed class Picture
    {
        public Picture(int width, int height) => (Width, Height, Pixels) = (width, height, new byte[width * height * 4]);

        public int Width { get; }
        public int Height { get; }
        public byte[] Pixels { get; }

        public void CopyFrom(Picture source, bool flip = false)
        {
            Engine.Require(source.Width == Width && source.Height == Height, "The fake copies only between equal sizes");
            for (int y = 0; y < Height; y++)
                Buffer.BlockCopy(source.Pixels, (flip ? Height - 1 - y : y) * Width * 4, Pixels, y * Width * 4, Width * 4);
        }
    }

    // A texture's contents. Unity's own drawing is done here on the CPU, and uploaded to the host.
    public sealed unsafe class Surface
    {
        internal Surface(int width, int height, GraphicsFormat format) => (Picture, Format) = (new Picture(width, height), format);

        public Picture Picture { get; }
        public GraphicsFormat Format { get; }
        public uint HostTexture { get; private set; }
        public bool IsCreated => HostTexture != 0;

        internal IntPtr RenderBuffer { get; private set; }

        public static Surface Of(Texture texture) => texture.Surface;

        public void Fill(Picture picture, bool flip = false)
        {
            Picture.CopyFrom(picture, flip);
            Upload();
        }

        // A gamma project has no sRGB formats.
        internal static GraphicsFormat EightBits(bool srgb) =>
            srgb && Engine.ColorSpace == ColorSpace.Linear ? GraphicsFormat.R8G8B8A8_SRGB : GraphicsFormat.R8G8B8A8_UNorm;

        internal bool Create()
        {
            if (IsCreated)
                return true;
            int format = Format switch { GraphicsFormat.R8G8B8A8_UNorm => 0, GraphicsFormat.R8G8B8A8_SRGB => 1, _ => 4 };
            HostTexture = Host.unity_host_create_texture((uint)Picture.Width, (uint)Picture.Height, format, 1);
            RenderBuffer = Host.unity_host_native_render_buffer(HostTexture);
            Engine.Surfaces.Add(this);
            return IsCreated;
        }

        internal void Release()
        {
            if (Engine.Surfaces.Remove(this))
                Host.unity_host_destroy_texture(HostTexture);
            (HostTexture, RenderBuffer) = (0, IntPtr.Zero);
        }

        internal IntPtr FetchNativePointer()
        {
            Engine.PointerFetches++;
            return IsCreated ? Host.unity_host_native_texture(HostTexture) : IntPtr.Zero;
        }

        // Sampling an sRGB format decodes, and writing to one encodes.
        internal void Blit(Surface source)
        {
            Picture.CopyFrom(source.Picture);
            bool decodes = GraphicsFormatUtility.IsSRGBFormat(source.Format), encodes = GraphicsFormatUtility.IsSRGBFormat(Format);
            for (int i = 0; decodes != encodes && i < Picture.Pixels.Length; i++)
            {
                double value = Picture.Pixels[i] / 255.0;
                if (i % 4 != 3)
                    Picture.Pixels[i] = (byte)Math.Round(255 * (decodes ? Decode(value) : Encode(value)));
            }
            Upload();
        }

        static double Decode(double value) => value <= 0.04045 ? value / 12.92 : Math.Pow((value + 0.055) / 1.055, 2.4);

        static double Encode(double light) => light <= 0.0031308 ? light * 12.92 : 1.055 * Math.Pow(light, 1 / 2.4) - 0.055;

        void Upload()
        {
            Create();
            fixed (byte* pixels = Picture.Pixels)
                Host.unity_host_fill_texture(HostTexture, pixels);
        }
    }
}
