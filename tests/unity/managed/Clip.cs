using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Fake;

namespace Lookback.Tests
{
    // A saved clip, decoded whole by tests/support. Any fault in it fails the test.
    sealed unsafe class Clip : IDisposable
    {
        public const string Judge = "unity-judge";

        readonly IntPtr _clip;
        readonly Facts _facts;

        public Clip(string path)
        {
            _clip = judge_open(path, out _facts, out IntPtr reason);
            Check.That(_clip != IntPtr.Zero, $"{path} decodes: {(_clip == IntPtr.Zero ? Marshal.PtrToStringUTF8(reason) : "")}");
        }

        public int Width => _facts.Width;
        public int Height => _facts.Height;
        public double Seconds => _facts.Seconds;
        public bool HasSound => _facts.HasSound != 0;

        public int[] Barcodes => Enumerable.Range(0, _facts.Frames).Select(i => FrameAt(i).Barcode).ToArray();
        public (double start, string text)[] Chapters => Cues(1).ToArray();
        public (double start, string text)[] Subtitles => Cues(0).Where(cue => cue.text != "").ToArray();

        public double[] Beeps
        {
            get
            {
                double[] times = new double[64];
                return times.Take(judge_beeps(_clip, times, times.Length)).ToArray();
            }
        }

        public string Tag(string key) => Marshal.PtrToStringUTF8(judge_tag(_clip, key));

        public double Tone(double hertz, double from, double to) => judge_tone(_clip, hertz, from, to);

        // The mean of an area of the last frame, or of another. Rows run down.
        public (int r, int g, int b) Color(int x, int y, int width, int height, int frame = -1)
        {
            int[] color = new int[3];
            judge_color(_clip, frame < 0 ? _facts.Frames - 1 : frame, new[] { x, y, width, height }, color);
            return (color[0], color[1], color[2]);
        }

        public List<Picture> Pictures() => Enumerable.Range(0, _facts.Frames).Select(index =>
        {
            var picture = new Picture(Width, Height);
            judge_pixels(_clip, index, Width, Height, picture.Pixels);
            return picture;
        }).ToList();

        public void CheckColor((int r, int g, int b) expected, int x, int y, int width, int height, int frame = -1, int tolerance = 4)
        {
            (int r, int g, int b) found = Color(x, y, width, height, frame);
            int error = new[] { found.r - expected.r, found.g - expected.g, found.b - expected.b }.Max(Math.Abs);
            Check.That(error <= tolerance, $"{expected} at ({x}, {y}), not {found}");
        }

        // The footage is upright, and its grey is `grey`.
        public void CheckPicture(int grey = 128)
        {
            (int across, int down) = (Width / 16, Height / 16);
            CheckColor((255, 0, 0), across, down, across, down);
            CheckColor((0, 255, 0), 14 * across, down, across, down);
            CheckColor((0, 0, 255), across, 14 * down, across, down);
            CheckColor((grey, grey, grey), 7 * across, 14 * down, across, down);
        }

        // The frames are exactly these runs, each from its first number to its last.
        public void CheckBarcodes(params (int first, int last)[] runs) =>
            Check.Equal(string.Join(" ", runs.SelectMany(run => Enumerable.Range(run.first, run.last - run.first + 1))),
                string.Join(" ", Barcodes), "the list of frames");

        public void CheckInSync(int count, double tolerance = 1.0 / 30)
        {
            double[] flashes = new double[64], beeps = Beeps;
            Check.Equal(count, judge_flashes(_clip, flashes, flashes.Length), "the number of flashes");
            Check.Equal(count, beeps.Length, "the number of beeps");
            for (int i = 0; i < count; i++)
                Check.Near(flashes[i], beeps[i], tolerance, "a beep's time");
        }

        public void Dispose() => judge_close(_clip);

        FrameFacts FrameAt(int index)
        {
            judge_frame(_clip, index, out FrameFacts frame);
            return frame;
        }

        IEnumerable<(double start, string text)> Cues(int chapter)
        {
            for (int i = 0; Marshal.PtrToStringUTF8(judge_cue(_clip, chapter, i, out double start)) is string text; i++)
                yield return (start, text);
        }

        [DllImport(Judge)] static extern IntPtr judge_open(string path, out Facts facts, out IntPtr reason);
        [DllImport(Judge)] static extern void judge_close(IntPtr clip);
        [DllImport(Judge)] static extern void judge_frame(IntPtr clip, int index, out FrameFacts facts);
        [DllImport(Judge)] static extern void judge_color(IntPtr clip, int index, int[] area, [Out] int[] color);
        [DllImport(Judge)] static extern void judge_pixels(IntPtr clip, int index, int width, int height, [Out] byte[] pixels);
        [DllImport(Judge)] static extern int judge_beeps(IntPtr clip, [Out] double[] times, int capacity);
        [DllImport(Judge)] static extern int judge_flashes(IntPtr clip, [Out] double[] times, int capacity);
        [DllImport(Judge)] static extern double judge_tone(IntPtr clip, double hertz, double from, double to);
        [DllImport(Judge)] static extern IntPtr judge_cue(IntPtr clip, int chapter, int index, out double start);
        [DllImport(Judge)] static extern IntPtr judge_tag(IntPtr clip, string key);

        [StructLayout(LayoutKind.Sequential)]
        struct Facts
        {
            public double Seconds;
            public int Width, Height, Frames, HasSound;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct FrameFacts
        {
            public double Time;
            public int Barcode, Flash;
        }
    }
}
