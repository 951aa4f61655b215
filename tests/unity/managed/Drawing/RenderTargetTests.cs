using System;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    sealed class RenderTargetTests : DrawingRig
    {
        [Test]
        public void CommandsDrawAndCopyBetweenTexturesAndTheScreen()
        {
            foreach (GraphicsDeviceType renderer in Drawing)
            {
                Start(renderer, renderer == GraphicsDeviceType.Vulkan ? ColorSpace.Linear : ColorSpace.Gamma);
                RenderTexture first = Filled(new RenderTexture(64, 64, 0), Blue, Blue), second = Filled(new RenderTexture(128, 128, 0), Black, Black);
                RenderTexture third = new RenderTexture(Width, Height, 0);
                using var overlay = new Overlay { Layers = { Box(0, 0, new Color(0.75f, 0.25f, 0)), Box(32, 32, Color.green, LayerDestination.Clip) } };
                var commands = new CommandBuffer();
                Engine.Render = () =>
                {
                    Check.That(commands.DrawOverlay(overlay, first) && commands.CopyRenderTarget(first, second, new RectInt(64, 0, 32, 32))
                        && commands.CopyRenderTarget(second, second, new RectInt(0, 64, 64, 64), true)
                        && commands.CopyRenderTarget(first, null, new RectInt(100, 10, 64, 64))
                        && commands.CopyRenderTarget(null, third, new RectInt(0, 0, Width, Height)), "each is recorded");
                    Graphics.ExecuteCommandBuffer(commands);
                };
                Run();

                foreach ((Picture picture, int left, int top, int side) in new[]
                {
                    (Read(first), 0, 0, 64), (Read(second), 64, 0, 32), (Read(second), 32, 64, 16), (BackBuffer.Shown, 100, 10, 64), (Read(third), 100, 10, 64),
                })
                {
                    Expect(picture, left + side / 4, top + side / 4, 0xBF4000, 1);
                    Expect(picture, left + side / 4, top + 3 * side / 4, Blue, 1);
                    Expect(picture, left + 3 * side / 4, top + 3 * side / 4, Blue, 1);
                }
                Expect(Read(second), 120, 120, Black, 0);
                Check.Equal(Width * Height - 64 * 64, Count(Read(third), Grey, 1), "the pixels that were kept");
            }
        }

        [Test]
        public void ComponentsDrawAfterTheirCameraInEitherKindOfPipeline()
        {
            foreach (GraphicsDeviceType renderer in Drawing)
            {
                Start(renderer);
                Camera camera = Add<Camera>(), other = Add<Camera>();
                OverlayLayer layer = Add<OverlayLayer>();
                (layer.Layer, layer.DrawnBy) = (Box(0, 0, Color.red), camera.gameObject.AddComponent<ExtraDraw>());
                camera.gameObject.AddComponent<RenderTargetCopy>();
                if (renderer == GraphicsDeviceType.Vulkan)
                {
                    Engine.Pipeline = new Pipeline();
                    Engine.Render = () => Array.ForEach(new[] { other, camera }, RenderPipelineManager.RaiseEndCamera);
                }
                Recorder recorder = Record();
                Run();
                Check.Equal(32 * 32 + 16 * 16, Count(BackBuffer.Shown, Red, 0), "the red pixels");
                // They are part of the game's picture.
                Picture frame = SaveAndDecode(recorder)[0];
                Expect(frame, 16, 16, Red);
                Expect(frame, 168, 8, Red);

                camera.targetTexture = Filled(new RenderTexture(128, 128, 0), Blue, Blue);
                Run();
                Check.Equal(0, Count(BackBuffer.Shown, Red), "the red pixels on the screen");
                Check.Equal(32 * 32 + 16 * 16, Count(Read(camera.targetTexture), Red, 0), "the red pixels in the camera's texture");
            }
        }

        [Test]
        public void ALinearProjectDrawsLinearLightIntoTargetsThatDoNotEncode()
        {
            foreach (GraphicsDeviceType renderer in Drawing)
            {
                Start(renderer, ColorSpace.Linear);
                foreach (RenderTextureFormat format in new[] { RenderTextureFormat.ARGB32, RenderTextureFormat.ARGBHalf })
                {
                    var target = new RenderTexture(32, 32, 0, format, RenderTextureReadWrite.Linear);
                    var commands = new CommandBuffer();
                    Check.That(commands.DrawOverlay(new Overlay { Layers = { Box(0, 0, new Color(0.5f, 0.5f, 0.5f)) } }, target), "it is recorded");
                    Graphics.ExecuteCommandBuffer(commands);
                    Run();
                    Expect(Read(target), 16, 16, 0x373737, 1);
                }
            }
        }

        [Test]
        public void BadTargetsAndUnusedCommandsDoNoHarm()
        {
            Start(GraphicsDeviceType.Vulkan);
            var commands = new CommandBuffer();
            RenderTexture gone = new RenderTexture(8, 8, 0), target = Filled(new RenderTexture(64, 64, 0), Blue, Blue);
            UnityEngine.Object.DestroyImmediate(gone);
            var overlay = new Overlay { Layers = { Box(0, 0, Color.red) } };
            Check.That(!commands.DrawOverlay(overlay, gone) && !commands.CopyRenderTarget(gone, target, new RectInt(0, 0, 8, 8)), "a destroyed target is not the screen");
            ExpectConsole("destroyed");
            Check.That(!commands.CopyRenderTarget(target, target, new RectInt(0, 0, -1, 8)) && !commands.DrawOverlay(new Overlay(), target), "there is nothing to do");
            Check.Throws<ArgumentNullException>(() => commands.DrawOverlay(null));

            Check.That(commands.DrawOverlay(overlay, target), "it is recorded");
            overlay.Dispose();
            Graphics.ExecuteCommandBuffer(commands);
            Run();
            Expect(Read(target), 16, 16, Blue, 0);
        }

        sealed class Pipeline : RenderPipelineAsset
        {
        }
    }
}
