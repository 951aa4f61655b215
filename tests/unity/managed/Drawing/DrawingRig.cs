using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    // A game of plain boxes on grey, 320 x 180. Places in these tests count from the top left. A message in the
    // console that a test has not taken fails it.
    abstract class DrawingRig : IDisposable
    {
        protected const int Width = 320, Height = 180;
        protected const uint Grey = 0x808080, Black = 0, White = 0xFFFFFF, Red = 0xFF0000, Green = 0x00FF00, Blue = 0x0000FF;

        protected static readonly GraphicsDeviceType[] Drawing = { GraphicsDeviceType.Vulkan, GraphicsDeviceType.OpenGLCore };

        bool _started;

        protected string Folder { get; } = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"lookback-drawing-{Guid.NewGuid():N}")).FullName;

        public void Dispose()
        {
            try
            {
                Stop();
            }
            finally
            {
                Directory.Delete(Folder, true);
            }
        }

        // Ends any run before it. Direct3D is only a name, with no GPU, and its frames are read back.
        protected void Start(GraphicsDeviceType renderer = GraphicsDeviceType.Direct3D11, ColorSpace space = ColorSpace.Gamma)
        {
            Stop();
            Console.WriteLine($"           {renderer}, {space}");
            Engine.Start(renderer, Folder);
            (_started, Engine.ColorSpace) = (true, space);
            RenderTexture.active = null;
            Paint(Engine.Screen, Grey);
        }

        protected static T Add<T>(string name = "thing") where T : Component => new GameObject(name).AddComponent<T>();

        protected static void Run(int frames = 1)
        {
            for (int i = 0; i < frames; i++)
                Engine.RunFrame();
        }

        protected static Recorder Record(IFrameSource source = null) =>
            new Recorder(new RecorderOptions { Offline = true, RecordSound = false, RingSeconds = 4 }, source);

        protected static List<Picture> SaveAndDecode(Recorder recorder)
        {
            Task<SaveResult> save = recorder.SaveAsync();
            Check.That(save.Wait(60000) && save.Result.Succeeded, $"the save succeeds: {(save.IsCompleted ? save.Result.Message : "it hangs")}");
            return Decode(save.Result.Path);
        }

        protected static List<Picture> Decode(string path)
        {
            using var clip = new Clip(path);
            return clip.Pictures();
        }

        protected static void Paint(Picture picture, uint color) => Paint(picture, color, 0, 0, picture.Width, picture.Height);

        protected static void Paint(Picture picture, uint color, int left, int top, int width, int height)
        {
            for (int y = Math.Max(top, 0); y < Math.Min(top + height, picture.Height); y++)
            {
                for (int x = Math.Max(left, 0); x < Math.Min(left + width, picture.Width); x++)
                {
                    int at = ((picture.Height - 1 - y) * picture.Width + x) * 4;
                    (picture.Pixels[at], picture.Pixels[at + 1], picture.Pixels[at + 2], picture.Pixels[at + 3]) = ((byte)(color >> 16), (byte)(color >> 8), (byte)color, 255);
                }
            }
        }

        protected static T Filled<T>(T texture, uint top, uint bottom) where T : Texture
        {
            var picture = new Picture(texture.width, texture.height);
            Paint(picture, bottom);
            Paint(picture, top, 0, 0, picture.Width, picture.Height / 2);
            Surface.Of(texture).Fill(picture);
            return texture;
        }

        protected static Picture Read(RenderTexture texture) => BackBuffer.Read(Surface.Of(texture));

        protected static uint At(Picture picture, int x, int y)
        {
            int at = ((picture.Height - 1 - y) * picture.Width + x) * 4;
            return (uint)(picture.Pixels[at] << 16 | picture.Pixels[at + 1] << 8 | picture.Pixels[at + 2]);
        }

        protected static bool IsNear(uint a, uint b, int tolerance) =>
            Math.Abs((int)(a >> 16) - (int)(b >> 16)) <= tolerance && Math.Abs((byte)(a >> 8) - (byte)(b >> 8)) <= tolerance && Math.Abs((byte)a - (byte)b) <= tolerance;

        protected static int Count(Picture picture, uint color, int tolerance = 40) =>
            Enumerable.Range(0, picture.Width * picture.Height).Count(i => IsNear(At(picture, i % picture.Width, i / picture.Width), color, tolerance));

        protected static void Expect(Picture picture, int x, int y, uint color, int tolerance = 12) =>
            Check.That(IsNear(At(picture, x, y), color, tolerance), $"({x}, {y}) is {color:X6}, not {At(picture, x, y):X6}");

        protected static Layer Box(float x, float y, Color color, LayerDestination destination = LayerDestination.Both) =>
            new Layer { Position = new Vector2(x, y), Size = new Vector2(32, 32), Color = color, Destination = destination };

        // Takes the warnings and errors so far, which must be these, once each and in order.
        protected static void ExpectConsole(params string[] parts)
        {
            var said = new List<string>();
            while (Engine.Console.TryDequeue(out (LogType type, string text) entry))
            {
                if (entry.type != LogType.Log)
                    said.Add(entry.text);
            }
            Check.That(said.Count == parts.Length && said.Zip(parts, (text, part) => text.Contains(part)).All(found => found),
                $"the console has [{string.Join(" | ", parts)}], not [{string.Join(" | ", said)}]");
        }

        protected static void ExpectNoGarbage(Action frame)
        {
            for (int i = 0; i < 12; i++)
                frame();
            int fetches = Engine.PointerFetches;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 12; i++)
                frame();
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Check.Equal(0, garbage, "the garbage of steady frames");
            Check.Equal(fetches, Engine.PointerFetches, "the count of waits for the render thread");
        }

        void Stop()
        {
            if (!_started)
                return;
            _started = false;
            Engine.Stop();
            ExpectConsole();
        }
    }
}
