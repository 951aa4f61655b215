using System;
using System.Runtime.InteropServices;
using Lookback.Native;

namespace Lookback
{
    /// <summary>
    /// A TrueType or OpenType font for layers' text. Use only fonts that you trust. Any thread may make one. Making one throws
    /// nothing: a failure is logged, and is in <see cref="Error"/>, and text is then set in the built-in font.
    /// </summary>
    public sealed unsafe class OverlayFont : IDisposable
    {
        OverlayFont(string error)
        {
            Error = error;
            if (PluginDevice.IsAvailable)
                Messages.Warn($"A font cannot be used. {error}");
        }

        OverlayFont(IntPtr handle) => Handle = handle;

        /// <summary>Frees it, if it was not disposed.</summary>
        ~OverlayFont() => Release();

        /// <summary>Why it cannot be used, or null.</summary>
        public string Error { get; private set; }

        internal IntPtr Handle { get; private set; }

        /// <summary>Reads a font, or the first of a collection.</summary>
        public static OverlayFont Load(string path)
        {
            if ((PluginDevice.Problem ?? Paths.Check("Its path", path)) is string problem)
                return new OverlayFont(problem);
            fixed (byte* name = Utf8.Copy(path))
                return From(Library.lookback_font_load(name, out IntPtr font), font);
        }

        /// <summary>The same, from a copy of the file's bytes.</summary>
        public static OverlayFont Decode(ReadOnlySpan<byte> file)
        {
            if (!PluginDevice.IsAvailable)
                return new OverlayFont(PluginDevice.Problem);
            fixed (byte* bytes = &MemoryMarshal.GetReference(file))
                return From(Library.lookback_font_decode(bytes, (UIntPtr)file.Length, out IntPtr font), font);
        }

        /// <summary>Frees it. Once layers use it, do so on the main thread.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        static OverlayFont From(Result result, IntPtr font) => result == Result.Ok ? new OverlayFont(font) : new OverlayFont(Library.ErrorMessage);

        void Release()
        {
            if (Handle != IntPtr.Zero)
                Library.lookback_font_release(Handle);
            Handle = IntPtr.Zero;
            Error ??= "The font is disposed.";
        }
    }
}
