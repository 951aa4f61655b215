using System;
using System.Runtime.InteropServices;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    /// <summary>
    /// A picture for layers, which never changes. Any thread may make one. Making one throws nothing: a failure is logged,
    /// and is in <see cref="Error"/>, and layers that show the image are left out.
    /// </summary>
    public sealed unsafe class OverlayImage : IDisposable
    {
        OverlayImage(string error)
        {
            Error = error;
            if (PluginDevice.IsAvailable)
                Messages.Warn($"An image cannot be used. {error}");
        }

        OverlayImage(IntPtr handle)
        {
            Handle = handle;
            (Width, Height) = ((int)Library.lookback_image_width(handle), (int)Library.lookback_image_height(handle));
        }

        /// <summary>Frees it, if it was not disposed.</summary>
        ~OverlayImage() => Release();

        /// <summary>In pixels; zero after a failure.</summary>
        public int Width { get; }

        /// <summary>In pixels; zero after a failure.</summary>
        public int Height { get; }

        /// <summary>Why it cannot be shown, or null.</summary>
        public string Error { get; private set; }

        internal IntPtr Handle { get; private set; }

        /// <summary>Reads a PNG or JPEG file of up to 4096 pixels a side.</summary>
        public static OverlayImage Load(string path)
        {
            if ((PluginDevice.Problem ?? Paths.Check("Its path", path)) is string problem)
                return new OverlayImage(problem);
            fixed (byte* name = Utf8.Copy(path))
                return From(Library.lookback_image_load(name, out IntPtr image), image);
        }

        /// <summary>The same, from the file's bytes.</summary>
        public static OverlayImage Decode(ReadOnlySpan<byte> file)
        {
            if (!PluginDevice.IsAvailable)
                return new OverlayImage(PluginDevice.Problem);
            fixed (byte* bytes = &MemoryMarshal.GetReference(file))
                return From(Library.lookback_image_decode(bytes, (UIntPtr)file.Length, out IntPtr image), image);
        }

        /// <summary>Copies sRGB pixels with the bottom row first, as Texture2D.GetPixels32() gives them.</summary>
        public static OverlayImage FromPixels(ReadOnlySpan<Color32> pixels, int width, int height)
        {
            if (!PluginDevice.IsAvailable)
                return new OverlayImage(PluginDevice.Problem);
            if (width <= 0 || height <= 0 || (long)width * height != pixels.Length)
                return new OverlayImage($"{pixels.Length} pixels do not make {width}x{height}.");
            fixed (Color32* rgba = &MemoryMarshal.GetReference(pixels))
            {
                var given = new ImagePixels
                {
                    StructSize = (uint)sizeof(ImagePixels),
                    Flags = TextureFlags.BottomUp,
                    Rgba = rgba,
                    Width = (uint)width,
                    Height = (uint)height,
                };
                return From(Library.lookback_image_create(given, out IntPtr image), image);
            }
        }

        /// <summary>What a layer makes of its text: white, on nothing. For measuring, or to make it ahead of time.</summary>
        public static OverlayImage FromText(string text, float size = 24, OverlayFont font = null)
        {
            if (!PluginDevice.IsAvailable)
                return new OverlayImage(PluginDevice.Problem);
            byte* bytes = stackalloc byte[Utf8.NoteBytes];
            Utf8.Write(text, bytes, Utf8.NoteBytes);
            Result result = Library.lookback_image_from_text(bytes, font?.Handle ?? IntPtr.Zero, size, out IntPtr image);
            GC.KeepAlive(font);
            return From(result, image);
        }

        /// <summary>Frees it. Once layers show it, do so on the main thread; they are then left out.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        static OverlayImage From(Result result, IntPtr image) => result == Result.Ok ? new OverlayImage(image) : new OverlayImage(Library.ErrorMessage);

        void Release()
        {
            if (Handle != IntPtr.Zero)
                Library.lookback_image_release(Handle);
            Handle = IntPtr.Zero;
            Error ??= "The image is disposed.";
        }
    }
}
