using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lookback.Native
{
    // Text to and from C strings.
    static unsafe class Utf8
    {
        // Room for a note, and for the character that tells the library to cut it.
        public const int NoteBytes = Library.MaxTextBytes + 8;

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static bool EqualsAscii(byte* text, string other)
        {
            int same = 0;
            while (same < other?.Length && text[same] == other[same])
                same++;
            return same == other?.Length && text[same] == 0;
        }

        // For a path or a name. Null or empty gives null, which `fixed` turns into a null pointer.
        public static byte[] Copy(string text) => string.IsNullOrEmpty(text) ? null : Encoding.UTF8.GetBytes(text + '\0');

        // Writes as many whole characters as fit before a terminator, without allocating. A zero
        // would end the text early, so it is left out; half a surrogate pair becomes U+FFFD.
        public static void Write(string text, byte* buffer, int size)
        {
            int used = 0;
            for (int i = 0; i < text?.Length && used + 4 < size; i++)
            {
                int code = text[i];
                if (char.IsHighSurrogate(text[i]) && i + 1 < text.Length && char.IsLowSurrogate(text[i + 1]))
                    code = char.ConvertToUtf32(text[i], text[++i]);
                else if (char.IsSurrogate(text[i]))
                    code = 0xFFFD;

                int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
                if (code != 0)
                    buffer[used++] = (byte)(trailing == 0 ? code : (0xFF80 >> trailing) | (code >> (6 * trailing)));
                while (trailing-- > 0)
                    buffer[used++] = (byte)(0x80 | ((code >> (6 * trailing)) & 0x3F));
            }
            buffer[used] = 0;
        }
    }
}
