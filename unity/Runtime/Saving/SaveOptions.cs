using System;
using Lookback.Native;

namespace Lookback
{
    /// <summary>What to save, and where. Every member is optional.</summary>
    public sealed class SaveOptions
    {
        internal delegate Result NativeCall(in SaveRequest request, out IntPtr job);

        /// <summary>
        /// The file, within <see cref="Directory"/> unless it is absolute. One that is already there is replaced
        /// only by a complete clip. By default it is NAME-DATE-TIME.mp4, numbered so that it replaces nothing.
        /// </summary>
        public string Path { get; set; }

        /// <summary>The folder, within the recorder's unless it is absolute. It is created if missing.</summary>
        public string Directory { get; set; }

        /// <summary>The start of the default file name, by default "lookback".</summary>
        public string Name { get; set; }

        /// <summary>How far back the clip starts, in seconds. Zero is all that is kept.</summary>
        public double Seconds { get; set; }

        /// <summary>How far the clip runs past the call, in seconds. Only for <see cref="Recorder.SaveAsync"/>.</summary>
        public double PostRollSeconds { get; set; }

        /// <summary>Keeps the newest part that fits in a file of this size. Zero is no limit.</summary>
        public long MaxBytes { get; set; }

        /// <summary>Told how far the file has got, on a background thread. A <see cref="Progress{T}"/> passes it to yours.</summary>
        public IProgress<SaveProgress> Progress { get; set; }

        internal static SaveOptions CopyOf(SaveOptions options) => (SaveOptions)options?.MemberwiseClone() ?? new SaveOptions();

        internal unsafe Outcome Call(string baseDirectory, NativeCall call, out IntPtr job)
        {
            job = IntPtr.Zero;
            string problem = Amounts.Check(nameof(Seconds), Seconds) ?? Amounts.Check(nameof(PostRollSeconds), PostRollSeconds)
                ?? Amounts.Check(nameof(MaxBytes), MaxBytes) ?? Paths.Check(nameof(Path), Path)
                ?? Paths.Check(nameof(Directory), Directory) ?? Paths.Check(nameof(Name), Name);
            if (problem != null)
                return new Outcome(Result.Invalid, problem);

            string folder = Paths.Within(baseDirectory, Directory);
            string file = string.IsNullOrEmpty(Path) ? null : Paths.Within(folder, Path);
            if (file != null && Paths.CreateFolderOf(file) is { Failed: true } failure)
                return failure;
            fixed (byte* path = Utf8.Copy(file), directory = Utf8.Copy(file == null ? folder : null), name = Utf8.Copy(file == null ? Name : null))
            {
                var request = new SaveRequest
                {
                    StructSize = (uint)sizeof(SaveRequest),
                    Path = path,
                    Directory = directory,
                    Name = name,
                    LastNs = Amounts.Nanoseconds(Seconds),
                    NextNs = Amounts.Nanoseconds(PostRollSeconds),
                    MaxBytes = (ulong)MaxBytes,
                };
                return new Outcome(call(request, out job));
            }
        }
    }
}
