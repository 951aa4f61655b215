using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Lookback.Samples;
using Lookback.Tests.PlayMode;
using UnityEngine;
using UnityEngine.Fake;
using UnityEngine.Rendering;
using UnityEngine.TestTools;

namespace Lookback.Tests
{
    // What ships beside the package's own code.
    sealed class SampleTests : DrawingRig
    {
        [Test]
        public void TheButtonSavesAReportAndAClipWithTheOverlays()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            Call(typeof(OverlaySample), null, "Install");
            Call(typeof(BugReportButton), null, "Install");
            BugReportButton button = UnityEngine.Object.FindObjectsByType<BugReportButton>(FindObjectsSortMode.None).Single();
            Run();
            Expect(BackBuffer.Shown, Width - 26, 26, Red);
            Expect(BackBuffer.Shown, 20, 170, Grey);
            var recorder = (Recorder)Call(typeof(BugReportButton), button, "get_Recorder");
            RunUntil(() => recorder.Statistics.FramesEncoded > 2);

            Click("Report a bug", "");
            Click("Save", "Det föll igenom golvet");
            RunUntil(() => Click(null, "").StartsWith("Saved", StringComparison.Ordinal));
            string clip = Directory.GetFiles(Folder, "*.mp4", SearchOption.AllDirectories).Single();
            Check.Equal("Det föll igenom golvet", File.ReadAllText(Path.ChangeExtension(clip, ".txt")));
            Picture frame = Decode(clip).Last();
            Expect(frame, Width - 26, 26, Grey);
            Expect(frame, 20, 170, Black);
            Check.That(Count(frame, White) > 100 && (At(frame, Width - 27, Height - 27) & 0xFF) > 0xB0, "the clip has the caption and the lit badge");

            string Click(string label, string typed)
            {
                (GUI.Clicked, GUI.Typed) = (label, typed);
                Call(typeof(BugReportButton), button, "OnGUI");
                return GUI.Shown;
            }
        }

        // This shows only that they agree with the stand-in. They are for a real Unity.
        [Test]
        public void ThePlayModeTestsPass()
        {
            Start(GraphicsDeviceType.OpenGLCore);
            Driver driver = Add<Driver>();
            MethodInfo[] tests = typeof(PlayModeTest).Assembly.GetTypes().SelectMany(type => type.GetMethods()).Where(m => m.IsDefined(typeof(UnityTestAttribute))).ToArray();
            Check.That(tests.Length > 0, "there are tests");
            foreach (MethodInfo test in tests)
            {
                var fixture = (PlayModeTest)Activator.CreateInstance(test.DeclaringType);
                driver.IsDone = false;
                driver.StartCoroutine(driver.Run((IEnumerator)test.Invoke(fixture, null)));
                RunUntil(() => driver.IsDone);
                fixture.TearDown();
            }
        }

        static object Call(Type type, object target, string method) =>
            type.GetMethod(method, BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance).Invoke(target, null);

        static void RunUntil(Func<bool> done)
        {
            for (DateTime limit = DateTime.UtcNow.AddMinutes(1); !done(); Thread.Sleep(5))
            {
                Check.That(DateTime.UtcNow < limit, "it does not hang");
                Run();
            }
        }

        sealed class Driver : MonoBehaviour
        {
            public bool IsDone;

            public IEnumerator Run(IEnumerator test)
            {
                while (test.MoveNext())
                {
                    for (var inner = test.Current as IEnumerator; inner != null && inner.MoveNext();)
                        yield return inner.Current;
                    yield return test.Current;
                }
                IsDone = true;
            }
        }
    }
}
