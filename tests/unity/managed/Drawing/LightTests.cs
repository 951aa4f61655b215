using System.Linq;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace Lookback.Tests
{
    sealed class LightTests : DrawingRig
    {
        [Test]
        public void EachLightIsPackedWithItsOwnIntensity()
        {
            Start();
            DistantLight first = Add<DistantLight>(), second = Add<DistantLight>();
            ExpectLight(0, 0, 0, -1, 1, 1, 244 / 255f, 214 / 255f, 1);
            ExpectLight(2, 0, 0, 1, 0, 0, 0, 0, 0);

            Engine.ColorSpace = ColorSpace.Linear;
            (first.Color, first.Intensity, second.Intensity) = (new Color(0.5f, 0.25f, 0), 2, -1);
            first.transform.localRotation = Quaternion.Euler(90, 0, 0);
            Run();
            ExpectLight(0, 0, 1, 0, 1, 1, 0.5f, 0, 1);
            ExpectLight(1, 0, 0, -1, 1, 0, 0, 0, 1);

            first.enabled = false;
            ExpectLight(0, 0, 0, -1, 1, 0, 0, 0, 1);
            second.enabled = false;
            ExpectLight(0, 0, 0, 1, 0, 0, 0, 0, 0);
        }

        [Test]
        public void TheyArePublishedOnceAFrameAndAFifthWaits()
        {
            Start();
            DistantLight[] lights = Enumerable.Range(0, 5).Select(i => Add<DistantLight>($"light {i}")).ToArray();
            ExpectConsole("\"light 4\" waits");
            (lights[4].Color, lights[4].Intensity) = (Color.red, 3);
            int uploads = Shader.Uploads;
            Run(3);
            Check.Equal(uploads + 3, Shader.Uploads, "the uploads");
            lights[1].enabled = false;
            ExpectLight(3, 0, 0, -1, 1, 3, 0, 0, 1);
        }

        [Test]
        public void InEditModeAnUpdatePublishesThoughTheFrameIsTheSame()
        {
            Start();
            Engine.ExitPlayMode();
            Check.That(typeof(DistantLight).IsDefined(typeof(ExecuteAlways), false), "Unity runs it in edit mode");
            DistantLight light = Add<DistantLight>();
            for (int intensity = 2; intensity < 4; intensity++)
            {
                (light.Color, light.Intensity) = (Color.green, intensity);
                typeof(BaseLight).GetMethod("Update", System.Reflection.BindingFlags.Instance | System.Reflection.BindingFlags.NonPublic).Invoke(light, null);
                ExpectLight(0, 0, 0, -1, 1, 0, intensity, 0, 1);
            }
            Object.DestroyImmediate(light.gameObject);
        }

        [Test]
        public void ItLightsOverlaysUnlessTheyHaveTheirOwn()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            Overlay.Shared.Layers.Add(new Layer { Size = new Vector2(96, 96), Bevel = 24, Lit = true, Ambient = 0 });
            DistantLight light = Add<DistantLight>();
            light.Color = Color.white;
            // From above and in front, so square on to the top rim.
            light.transform.localRotation = Quaternion.Euler(45, 0, 0);
            Recorder recorder = Record();
            Run();
            foreach (Picture picture in new[] { BackBuffer.Shown, SaveAndDecode(recorder)[0] })
            {
                Expect(picture, 48, 12, White);
                Expect(picture, 48, 48, 0xB4B4B4);
                Expect(picture, 48, 84, Black);
            }

            light.Color = Color.black;
            Run();
            Expect(BackBuffer.Shown, 48, 48, Black, 0);
            Overlay.Shared.Lights.Add(new OverlayLight { Direction = new Vector3(0, 0, 5), Color = Color.blue });
            Run();
            Expect(BackBuffer.Shown, 48, 48, Blue, 1);
        }

        static void ExpectLight(int index, params float[] numbers)
        {
            Vector4[] packed = Shader.GetGlobalVectorArray("_LookbackDistantLights");
            Check.Equal(8, packed.Length, "the array's length");
            for (int i = 0; i < 8; i++)
                Check.Near(numbers[i], packed[2 * index + i / 4][i % 4], 1e-6, $"number {i} of light {index}");
        }
    }
}
