using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    sealed class OverlayTests : DrawingRig
    {
        [Test]
        public void LayersReachOnlyTheirDestinations()
        {
            foreach (GraphicsDeviceType renderer in Drawing)
            {
                Start(renderer);
                // The layers come before the recorder, so the order of subscribing cannot be what keeps them out.
                Add<OverlayLayer>().Layer = Box(16, 16, Color.red, LayerDestination.Screen);
                Add<OverlayLayer>().Layer = Box(64, 16, Color.green, LayerDestination.Clip);
                Add<OverlayLayer>().Layer = Box(112, 16, new Color(1, 1, 1, 0.5f));
                Recorder recorder = Record();
                Run(3);

                Picture screen = BackBuffer.Shown;
                Expect(screen, 32, 32, Red, 0);
                Expect(screen, 80, 32, Grey, 0);
                Expect(screen, 128, 32, 0xC0C0C0, 1);
                Check.Equal(32 * 32, Count(screen, Red, 0), "the red pixels");
                foreach (Picture frame in SaveAndDecode(recorder))
                {
                    Expect(frame, 32, 32, Grey);
                    Expect(frame, 80, 32, Green);
                    Expect(frame, 128, 32, 0xC0C0C0);
                }
            }
        }

        [Test]
        public void TexturesAndImagesAreUprightInBothColourSpaces()
        {
            foreach ((GraphicsDeviceType renderer, ColorSpace space) in Drawing.Zip(new[] { ColorSpace.Linear, ColorSpace.Gamma }, ValueTuple.Create)
                .Append((GraphicsDeviceType.OpenGLES3, ColorSpace.Linear)))
            {
                Start(renderer, space);
                Texture2D texture = Filled(new Texture2D(32, 32, TextureFormat.RGBA32, false, false), 0xC04040, 0x4040C0);
                using OverlayImage image = OverlayImage.FromPixels(new[] { new Color32(0x40, 0x40, 0xC0, 255), new Color32(0xC0, 0x40, 0x40, 255) }, 1, 2);
                Overlay.Shared.Layers.Add(new Layer { Texture = texture, Position = new Vector2(16, 16) });
                Overlay.Shared.Layers.Add(new Layer { Image = image, Position = new Vector2(64, 16), Size = new Vector2(32, 32), Nearest = true });
                Recorder recorder = Record();
                Run(2);
                foreach (Picture picture in new[] { BackBuffer.Shown, SaveAndDecode(recorder).Last() })
                {
                    foreach (int x in new[] { 32, 80 })
                    {
                        Expect(picture, x, 23, 0xC04040);
                        Expect(picture, x, 40, 0x4040C0);
                    }
                }

                // Neither leaves a white box behind.
                Overlay.Shared.Layers[0].Size = new Vector2(32, 32);
                UnityEngine.Object.DestroyImmediate(texture);
                image.Dispose();
                Run();
                Check.Equal(Width * Height, Count(BackBuffer.Shown, Grey, 0), "the grey pixels");
                ExpectConsole("disposed");
            }
        }

        [Test]
        public void EachFieldOfALayerCounts()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            using OverlayImage image = OverlayImage.FromPixels(new[] { new Color32(0, 0, 255, 255), new Color32(0, 255, 0, 255) }, 2, 1);
            using OverlayImage measured = OverlayImage.FromText("é█W", 40);
            var triangle = new Layer { Shape = LayerShape.Triangles, Position = new Vector2(0, 100), Size = new Vector2(40, 40) };
            triangle.Vertices.AddRange(new[] { new Vector2(0, 0), new Vector2(1, 0), new Vector2(0, 1) }.Select(at => new LayerVertex { Position = at, Color = Color.blue }));
            Overlay.Shared.Layers.AddRange(new[]
            {
                new Layer { Unit = LayerUnit.Shares, Anchor = new Vector2(1, 1), Pivot = new Vector2(1, 1), Size = new Vector2(0.1f, 0.1f), Color = Color.red },
                new Layer { Position = new Vector2(20, 0), Size = new Vector2(60, 10), Rotation = 90, Color = Color.green },
                new Layer { Shape = LayerShape.Polygon, Sides = 4, Position = new Vector2(40, 0), Size = new Vector2(40, 40), Color = Color.black },
                new Layer { Image = image, Crop = new Rect(0.5f, 0, 0.5f, 1), Position = new Vector2(100, 0), Size = new Vector2(20, 20) },
                new Layer { Image = image, MapToScreen = true, Nearest = true, Position = new Vector2(150, 0), Size = new Vector2(40, 20) },
                new Layer { Text = "é█W", TextSize = 40, Position = new Vector2(100, 60) },
                triangle,
                Box(200, 0, default),
                new Layer { Hidden = true, Size = new Vector2(400, 400) },
                null,
            });
            Run();

            Picture screen = BackBuffer.Shown;
            Check.Equal(32 * 18, Count(screen, Red, 0), "the red pixels");
            foreach ((int x, int y, uint color) in new[]
            {
                (319, 179, Red), (15, 55, Green), (25, 5, Grey), (60, 20, Black), (43, 3, Grey), (101, 10, Green), (158, 10, Blue), (162, 10, Green),
                (5, 105, Blue), (35, 135, Grey), (210, 10, Grey),
            })
                Expect(screen, x, y, color, 0);
            int[] white = Enumerable.Range(0, Width * Height).Where(i => At(screen, i % Width, i / Width) == White).ToArray();
            Check.That(white.Length > 200 && white.All(i => i % Width >= 100 && i / Width >= 60 && i / Width < 60 + measured.Height), "the text is in its box");
            Check.Near(100 + measured.Width, white.Max(i => i % Width), 5, "the text's right edge");
        }

        [Test]
        public void ComponentsKeepTheirOrderAndTheirFiles()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            string path = Path.Combine(Folder, "blå.png");
            using (Process maker = Process.Start("ffmpeg", $"-v error -f lavfi -i color=blue:s=32x32,format=rgb24 -frames:v 1 \"{path}\""))
                maker.WaitForExit();
            using OverlayImage loaded = OverlayImage.Load(path);
            Check.Equal((32, 32), (loaded.Width, loaded.Height));

            OverlayLayer first = Add<OverlayLayer>(), second = Add<OverlayLayer>();
            (first.Layer, second.ImageFile) = (Box(0, 0, Color.red), new TextAsset(File.ReadAllBytes(path)));
            foreach ((Action change, uint color) in new (Action, uint)[]
            {
                (() => { }, Blue), (() => first.Order = 1, Red), (() => first.enabled = false, Blue),
                (() => second.ImageFile = new TextAsset(new byte[] { 1, 2, 3 }), Grey), (() => first.enabled = true, Red),
            })
            {
                change();
                Run();
                Expect(BackBuffer.Shown, 16, 16, color, 2);
            }
            ExpectConsole("An image cannot be used", "A layer is left out");
        }

        [Test]
        public void ABadLayerIsLeftOutAloneAndReportedOnce()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            Layer bad = Box(float.NaN, 0, Color.red), wide = new Layer { Text = new string('W', 900) };
            Overlay.Shared.Layers.AddRange(new[] { bad, wide, Box(64, 0, Color.green), Layer.Redaction(new Rect(0.5f, 0.5f, 0.5f, 0.5f)) });
            Recorder recorder = Record();
            Run(3);
            ExpectConsole("NaN", "A layer is left out");
            Check.Contains(bad.Error, "NaN");
            bad.Position = default;
            Host.unity_host_wait();
            Run();
            Check.Equal(null, bad.Error);
            Expect(BackBuffer.Shown, 16, 16, Red);

            var frames = SaveAndDecode(recorder);
            Check.Equal(4, frames.Count, "the frames");
            Expect(frames[3], 16, 16, Red);
            foreach (Picture frame in frames)
            {
                Expect(frame, 80, 16, Green);
                Expect(frame, 240, 135, Black);
            }
        }

        [Test]
        public void LimitsAreReportedOnce()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            for (int i = 0; i < 5; i++)
                Overlay.Shared.Layers.Add(new Layer { Texture = Filled(new RenderTexture(8, 8, 0), Red, Red), Position = new Vector2(8 * i, 0) });
            Run(2);
            Check.Equal(4 * 64, Count(BackBuffer.Shown, Red), "the red pixels");
            ExpectConsole("at most 4 textures");

            Overlay.Shared.Layers.Clear();
            Overlay.Shared.Layers.AddRange(Enumerable.Repeat(Box(0, 0, Color.green), 1025));
            Run(2);
            ExpectConsole("at most 1024 layers");
            Overlay.Shared.Layers.RemoveRange(0, 1024);
            Run();
            Expect(BackBuffer.Shown, 16, 16, Green);

            Check.Contains(OverlayImage.Load(Path.Combine(Folder, "missing.png")).Error, "missing.png");
            Check.Contains(OverlayImage.FromPixels(new Color32[3], 2, 2).Error, "2x2");
            Check.That(OverlayImage.Load(null).Error != null && OverlayImage.Decode(null).Error != null, "nothing is no image");
            Check.That(OverlayFont.Decode(new byte[64]).Error != null, "zeros are no font");
            ExpectConsole("image", "image", "image", "image", "font");
        }

        [Test]
        public void WithNoBackEndLayersStillReachTheClip()
        {
            Start();
            Overlay.Shared.Layers.Add(Box(0, 0, Color.red));
            Recorder shared = Record(), own = Record(), none = Record();
            (own.Overlay, none.Overlay) = (new Overlay { Layers = { Box(0, 0, Color.blue) } }, null);
            Run(2);
            ExpectConsole("drawn only into clips");
            Expect(SaveAndDecode(shared).Last(), 16, 16, Red);
            Expect(SaveAndDecode(own).Last(), 16, 16, Blue);
            Expect(SaveAndDecode(none).Last(), 16, 16, Grey);
        }

        [Test]
        public void SurvivesADeviceResetAndASecondRun()
        {
            Start(GraphicsDeviceType.Vulkan);
            var kept = new Overlay { Layers = { new Layer { Texture = Filled(new Texture2D(32, 32, TextureFormat.RGBA32, false, false), Red, Red) } } };
            Overlay.Shared.Layers.Add(Box(64, 0, Color.green));
            var commands = new CommandBuffer();
            Engine.Render = () =>
            {
                commands.Clear();
                Check.That(commands.DrawOverlay(kept), "it draws");
                Graphics.ExecuteCommandBuffer(commands);
            };
            Run();
            Host.unity_host_reset_device();
            Run();
            Expect(BackBuffer.Shown, 16, 16, Red);
            Expect(BackBuffer.Shown, 80, 16, Green);

            Engine.ExitPlayMode();
            Check.That(!commands.DrawOverlay(kept), "nothing is drawn in edit mode");
            Engine.EnterPlayMode();
            Run();
            Expect(BackBuffer.Shown, 16, 16, Red);
            Expect(BackBuffer.Shown, 80, 16, Grey);
        }

        [Test]
        public void ASteadyFrameMakesNoGarbage()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            Layer moving = Add<OverlayLayer>().Layer = new Layer { Text = "build 1.4", Lit = true };
            Overlay.Shared.Layers.Add(new Layer { Texture = Filled(new RenderTexture(8, 8, 0), Red, Red) });
            Overlay.Shared.Layers.Add(Layer.Redaction(new Rect(0, 0, 0.1f, 0.1f)));
            Overlay.Shared.Layers.Add(new Layer { Shape = LayerShape.Triangles, Vertices = { default, default, default } });
            Add<DistantLight>();
            Camera camera = Add<Camera>();
            camera.gameObject.AddComponent<ExtraDraw>().Overlay.Layers.Add(Box(0, 0, Color.red));
            camera.gameObject.AddComponent<RenderTargetCopy>().Source = Filled(new RenderTexture(8, 8, 0), Red, Red);
            RectTransform secret = Add<RectTransform>();
            secret.sizeDelta = new Vector2(1, 1);
            secret.gameObject.AddComponent<Redaction>();
            Record();
            ExpectNoGarbage(() =>
            {
                moving.Position.x++;
                secret.localPosition = new Vector3(moving.Position.x / 100, 0, 5);
                Engine.RunFrame();
                Host.unity_host_wait();
            });
        }
    }
}
