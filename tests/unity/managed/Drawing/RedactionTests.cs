using System;
using System.Collections.Generic;
using System.Linq;
using InstantReplay;
using InstantReplay.UniversalRP;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    // The game paints a red secret where Unity would draw the rectangle. No red may reach a clip.
    sealed class RedactionTests : DrawingRig
    {
        [Test]
        public void FollowsInTheSameFrameWhileTheRenderThreadLags()
        {
            foreach (GraphicsDeviceType renderer in Drawing.Append(GraphicsDeviceType.Direct3D11))
            {
                Start(renderer);
                RectTransform secret = Secret(MakeCanvas(RenderMode.ScreenSpaceOverlay), 20, 20);
                Recorder recorder = Record();
                for (int frame = 0; frame < 14; frame++)
                {
                    int left = 30 * Math.Min(frame, 7);
                    secret.localPosition = new Vector3(left + 10, Height - 30, 0);
                    secret.gameObject.SetActive(frame < 8);
                    Show(frame < 8 ? left : -99, 20, 20, 20);
                    Host.unity_host_hold(renderer != GraphicsDeviceType.Direct3D11 && frame is >= 2 and < 9 ? 1 : 0);
                    if (frame >= 10)
                        Host.unity_host_wait();
                    Run();
                }
                List<Picture> frames = Hidden(recorder, 14);
                for (int frame = 0; frame < 8; frame++)
                {
                    Expect(frames[frame], 30 * frame + 10, 30, Black);
                    Expect(frames[frame], 30 * frame + 10, 60, Grey);
                }
                if (renderer != GraphicsDeviceType.Direct3D11)
                    Check.Equal(0, Count(frames[13], Black), "the black pixels once it has gone");
            }
        }

        [Test]
        public void CoversWhatWasRenderedThoughItGoesBeforeTheCapture()
        {
            Start();
            RectTransform secret = Secret(MakeCanvas(RenderMode.ScreenSpaceOverlay), 20, 20);
            secret.localPosition = new Vector3(50, Height - 50, 0);
            Show(40, 40, 20, 20);
            Engine.Render = () => secret.gameObject.SetActive(false);
            Recorder recorder = Record();
            Run();
            Hidden(recorder, 1);
        }

        // Before the cameras render, as in batch mode, a texture still has the last frame's picture.
        [Test]
        public void CoversTheLastFramesPlaceInACaptureThatComesBeforeRendering()
        {
            Start();
            Engine.IsBatchMode = true;
            Camera camera = MakeCamera();
            camera.targetTexture = new RenderTexture(Width, Height, 0);
            RectTransform secret = Secret(null, 4, 2);
            secret.localPosition = new Vector3(2, 3, 9);
            Show(160, 50, 40, 20);
            Surface.Of(camera.targetTexture).Fill(Engine.Screen);
            Recorder recorder = Record(new TextureFrameSource(camera.targetTexture));
            Run();
            SaveAndDecode(recorder); // so that no trail is left
            secret.gameObject.SetActive(false);
            Run();
            Hidden(recorder, 2);
        }

        [Test]
        public void ACopyOfAPictureThatHasItHidesTheWholeFrame()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            var copy = MakeCamera().gameObject.AddComponent<RenderTargetCopy>();
            RectTransform secret = Secret(null, 4, 2);
            secret.localPosition = new Vector3(2, 3, 9);
            Show(160, 50, 40, 20);
            secret.GetComponent<Redaction>().IgnoreOtherTextures = true;
            Check.Equal(Width * Height, Count(OneFrame(), Black), "the black pixels with a picture in the picture");
            ExpectConsole("is copied");

            copy.Destination = new RenderTexture(8, 8, 0);
            Run(2);
            Check.Near(800, Count(OneFrame(), Black), 60, "the black pixels with a copy into a texture that is ignored");
            secret.GetComponent<Redaction>().IgnoreOtherTextures = false;
            Check.Equal(Width * Height, Count(OneFrame(), Black), "the black pixels with a copy into a texture");

            (copy.Source, copy.Destination) = (Filled(new RenderTexture(8, 8, 0), Grey, Grey), null);
            copy.Area = new Rect(0, 0, 0.25f, 0.25f);
            Run(2);
            Check.Near(800, Count(OneFrame(), Black), 60, "the black pixels with a copy of something else");
        }

        // With a field of view of 90 degrees, a point is seen x / z half heights from the viewport's centre.
        [Test]
        public void FindsItsPlaceThroughEveryCameraThatSeesIt()
        {
            Start();
            Camera left = MakeCamera(), right = MakeCamera(), blind = MakeCamera();
            (left.rect, right.rect, blind.cullingMask) = (new Rect(0, 0, 0.5f, 1), new Rect(0.5f, 0, 0.5f, 1), 0);
            right.transform.localPosition = new Vector3(0, 0, -9);
            Secret(MakeCanvas(RenderMode.WorldSpace), 4, 2).localPosition = new Vector3(2, 3, 9);
            Show(80, 50, 40, 20);
            Paint(Engine.Screen, Red, 240, 70, 20, 10);
            Check.Near(40 * 20 + 20 * 10, Count(OneFrame(), Black), 60, "the black pixels");
        }

        [Test]
        public void ACameraCanvasIsSeenOnlyByItsCameraAndWithNoneIsAnOverlay()
        {
            Start();
            MakeCamera().transform.localPosition = new Vector3(5, 0, 0);
            Canvas canvas = MakeCanvas(RenderMode.ScreenSpaceCamera);
            canvas.worldCamera = MakeCamera();
            canvas.transform.localScale = new Vector3(0.1f, 0.1f, 0.1f);
            canvas.transform.localPosition = new Vector3(0, 0, 9);
            Canvas nested = MakeCanvas(RenderMode.WorldSpace);
            nested.transform.SetParent(canvas.transform, false);
            RectTransform secret = Secret(nested, 20, 40);
            secret.localRotation = Quaternion.Euler(0, 0, 90);
            secret.GetComponent<Redaction>().Padding = 2;
            Show(140, 80, 40, 20);
            Check.Near(44 * 24, Count(OneFrame(), Black), 60, "the black pixels");

            canvas.worldCamera = null;
            (canvas.transform.localScale, canvas.transform.localPosition) = (new Vector3(1, 1, 1), new Vector3(160, 90, 0));
            Check.Near(44 * 24, Count(OneFrame(), Black), 60, "the black pixels");

            nested.enabled = false;
            Paint(Engine.Screen, Grey);
            Check.Equal(0, Count(OneFrame(), Black), "the black pixels of a disabled canvas");
        }

        [Test]
        public void AWallThatPassesBehindTheCameraIsCutThere()
        {
            Start();
            MakeCamera();
            RectTransform wall = Secret(null, 20, 2);
            (wall.localPosition, wall.localRotation) = (new Vector3(2, 0, 0), Quaternion.Euler(0, 90, 0));
            Paint(Engine.Screen, Grey);
            for (int x = 178; x < Width; x++)
                Paint(Engine.Screen, Red, x, 90 - (x - 160) / 2, 1, x - 160);
            Expect(OneFrame(), 170, 90, Grey);

            wall.localPosition = new Vector3(2, 0, -20);
            Paint(Engine.Screen, Grey);
            Check.Equal(0, Count(OneFrame(), Black), "the black pixels of what is behind");
        }

        [Test]
        public void ACameraOrItsTextureShowsTheWorldButNoOverlayCanvas()
        {
            Start();
            Camera camera = MakeCamera();
            Secret(MakeCanvas(RenderMode.WorldSpace), 4, 2).localPosition = new Vector3(2, 3, 9);
            Secret(MakeCanvas(RenderMode.ScreenSpaceOverlay), 100, 100);
            Show(160, 50, 40, 20);
            Check.Near(800, Count(OneFrame(new CameraFrameSource(camera)), Black), 60, "the black pixels");

            camera.targetTexture = new RenderTexture(Width, Height, 0);
            Surface.Of(camera.targetTexture).Fill(Engine.Screen);
            Check.Near(800, Count(OneFrame(new TextureFrameSource(camera.targetTexture)), Black), 60, "the black pixels");
        }

        [Test]
        public void InstantReplaysProvidersSayWhatTheyShow()
        {
            Start();
            Camera camera = MakeCamera();
            RectTransform secret = Secret(null, 4, 2);
            secret.localPosition = new Vector3(2, 3, 9);
            secret.GetComponent<Redaction>().IgnoreOtherTextures = true;
            Show(160, 50, 40, 20);
            var color = new RenderTexture(Width, Height, 0);
            Surface.Of(color).Fill(Engine.Screen);
            var sources = new List<URP.UrpFrameSource>();
            // What the renderer feature does.
            Engine.Render = () =>
            {
                URP.UrpFrameSource.Choose(camera, sources);
                sources.ForEach(source => source.Submit(color, null));
            };
            foreach (Func<IFrameProvider> make in new Func<IFrameProvider>[]
            {
                () => new ScreenshotFrameProvider(),
                () => new BuiltinCameraFrameProvider(camera),
                () => new RendererFeatureFrameProvider(camera),
            })
            {
                using IFrameProvider provider = make();
                Check.Near(800, Count(OneFrame(new ProviderFrameSource(provider)), Black), 60, $"the black pixels from {provider}");
            }
        }

        [Test]
        public void InDoubtTheWholeFrameIsHidden()
        {
            Start();
            Camera camera = MakeCamera();
            RectTransform secret = null;
            Layer bad = Layer.Redaction(new Rect(0, 0, -1, 1));
            foreach ((string reason, Action doubt, IFrameSource source) in new (string, Action, IFrameSource)[]
            {
                ("not a finite number", () => secret.localPosition = new Vector3(float.NaN, 0, 0), null),
                ("matrix is not finite", () => camera.fieldOfView = float.NaN, null),
                ("stereo", () => camera.stereoEnabled = true, null),
                ("into a texture", () => camera.targetTexture = new RenderTexture(8, 8, 0), null),
                ("nothing says", () => { }, new TextureFrameSource(Filled(new RenderTexture(Width, Height, 0), Red, Red))),
                ("negative", () => Overlay.Shared.Layers.Add(bad), null),
            })
            {
                UnityEngine.Object.DestroyImmediate(secret?.gameObject);
                (camera.fieldOfView, camera.stereoEnabled, camera.targetTexture) = (90, false, null);
                (secret = Secret(null, 1, 1)).localPosition = new Vector3(0, 0, 9);
                doubt();
                Check.Equal(Width * Height, Count(OneFrame(source), Black), $"the black pixels for \"{reason}\"");
                ExpectConsole(reason);
            }

            Overlay.Shared.Layers.Clear();
            camera.targetTexture = new RenderTexture(8, 8, 0);
            secret.GetComponent<Redaction>().IgnoreOtherTextures = true;
            Check.Equal(0, Count(OneFrame(), Black), "the black pixels");
        }

        static Canvas MakeCanvas(RenderMode mode)
        {
            Canvas canvas = Add<RectTransform>("canvas").gameObject.AddComponent<Canvas>();
            canvas.renderMode = mode;
            return canvas;
        }

        static Camera MakeCamera()
        {
            Camera camera = Add<Camera>("camera");
            camera.fieldOfView = 90;
            return camera;
        }

        static RectTransform Secret(Canvas canvas, float width, float height)
        {
            RectTransform secret = Add<RectTransform>("secret");
            secret.SetParent(canvas?.transform, false);
            secret.sizeDelta = new Vector2(width, height);
            secret.gameObject.AddComponent<Redaction>();
            return secret;
        }

        static void Show(int left, int top, int width, int height)
        {
            Paint(Engine.Screen, Grey);
            Paint(Engine.Screen, Red, left, top, width, height);
        }

        static Picture OneFrame(IFrameSource source = null)
        {
            using Recorder recorder = Record(source);
            recorder.Overlay = Overlay.Shared.Layers.Count > 0 ? Overlay.Shared : null;
            Run();
            return Hidden(recorder, 1)[0];
        }

        static List<Picture> Hidden(Recorder recorder, int count)
        {
            List<Picture> frames = SaveAndDecode(recorder);
            Check.Equal(count, frames.Count, "the frames");
            for (int frame = 0; frame < count; frame++)
            {
                byte[] pixels = frames[frame].Pixels;
                for (int i = 0; i < pixels.Length; i += 4)
                {
                    if (pixels[i] > pixels[i + 1] + 24)
                        Check.That(false, $"frame {frame} has no red at ({i / 4 % Width}, {Height - 1 - i / 4 / Width})");
                }
            }
            return frames;
        }
    }
}
