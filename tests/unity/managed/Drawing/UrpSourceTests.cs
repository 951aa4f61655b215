using System.Linq;
using Lookback.URP;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Lookback.Tests
{
    sealed class UrpSourceTests : DrawingRig
    {
        [Test]
        public void AStackIsRecordedUprightOnceWithItsRedactions()
        {
            foreach ((GraphicsDeviceType device, bool graph) in new[] { (GraphicsDeviceType.Vulkan, true), (GraphicsDeviceType.OpenGLCore, false), (GraphicsDeviceType.Direct3D11, true) })
            {
                Start(device);
                var renderer = new TestRenderer(new FrameSourceFeature(), Filled(new RenderTexture(Width, Height, 0), Red, Blue)) { UsesGraph = graph };
                Camera main = Add<Camera>(), stacked = Add<Camera>(), other = Add<Camera>();
                UniversalAdditionalCameraData data = main.gameObject.AddComponent<UniversalAdditionalCameraData>();
                data.scriptableRenderer = renderer;
                data.cameraStack.Add(stacked);
                (main.cullingMask, stacked.fieldOfView) = (0, 90);
                RectTransform secret = Add<RectTransform>();
                (secret.sizeDelta, secret.localPosition) = (new Vector2(4, 2), new Vector3(2, 3, 9));
                secret.gameObject.AddComponent<Redaction>();
                Engine.Render = () =>
                {
                    renderer.Render(other);
                    Check.Equal(0, renderer.Enqueued.Count, "the passes for another camera");
                    renderer.Render(main, false);
                    Check.Equal(0, renderer.Enqueued.Count, "the passes before the stack's end");
                    renderer.Render(stacked);
                };
                Recorder recorder = Record(Add<UrpFrameSourceBehaviour>());
                Run(3);
                Check.That(!graph || !renderer.Graph.Passes.Single().IsRaster, "the event is outside a native pass");

                var frames = SaveAndDecode(recorder);
                Check.Equal(3, frames.Count, "the frames");
                Expect(frames[2], 20, 20, Red);
                Expect(frames[2], 20, 160, Blue);
                Check.Near(800, Count(frames[2], Black), 60, "the black pixels");
                Expect(frames[2], 180, 60, Black);

                if (device == GraphicsDeviceType.Vulkan)
                {
                    Engine.Render = () => renderer.Render(stacked);
                    ExpectNoGarbage(Engine.RunFrame);
                }
                recorder.Pause();
                Run();
                Check.Equal(0, renderer.Enqueued.Count, "the passes while paused");
            }
        }

        [Test]
        public void ARedactionFollowsAStackedCameraIntoItsBasesViewport()
        {
            Start();
            Camera right = Add<Camera>(), stacked = Add<Camera>();
            UniversalAdditionalCameraData data = right.gameObject.AddComponent<UniversalAdditionalCameraData>();
            data.scriptableRenderer = new TestRenderer(new FrameSourceFeature(), new RenderTexture(8, 8, 0));
            data.cameraStack.Add(stacked);
            (right.rect, right.cullingMask, stacked.fieldOfView) = (new Rect(0.5f, 0, 0.5f, 1), 0, 90);
            RectTransform secret = Add<RectTransform>();
            (secret.sizeDelta, secret.localPosition) = (new Vector2(4, 2), new Vector3(2, 3, 9));
            secret.gameObject.AddComponent<Redaction>();
            Paint(Engine.Screen, Red, 240, 50, 40, 20);
            Recorder recorder = Record();
            Run();
            Picture frame = SaveAndDecode(recorder)[0];
            Check.Equal(0, Count(frame, Red, 100), "the red pixels");
            Check.Near(800, Count(frame, Black), 60, "the black pixels");
        }

        [Test]
        public void AMissingFeatureIsReported()
        {
            Start();
            Record(new UrpFrameSource(Add<Camera>("eye")));
            Run(300);
            ExpectConsole("No frame has come from \"eye\"");
        }
    }
}
