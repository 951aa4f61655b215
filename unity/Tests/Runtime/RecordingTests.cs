using System.Collections;
using System.IO;
using System.Text;
using System.Threading.Tasks;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace Lookback.Tests.PlayMode
{
    public sealed class RecordingTests : PlayModeTest
    {
        [UnityTest]
        public IEnumerator TheScreenIsSaved() => RecordAndSave(Record());

        [UnityTest]
        public IEnumerator TheScreenIsSavedThroughReadback() => RecordAndSave(Record(readsBack: true));

        [UnityTest]
        public IEnumerator ATextureIsSavedWithAnOverlay()
        {
            Show(new Layer { Destination = LayerDestination.Clip, Text = "Lookback" });
            Show(Layer.Redaction(new Rect(0, 0.5f, 0.5f, 0.5f)));
            return RecordAndSave(Record(new TextureFrameSource(Keep(new Texture2D(320, 180, TextureFormat.RGBA32, false, false)))));
        }

        static IEnumerator RecordAndSave(Recorder recorder)
        {
            while (recorder.Statistics.FramesEncoded < 10 && recorder.Problem == null)
                yield return null;
            Assert.IsTrue(recorder.Problem == null, recorder.Problem);
            Task<SaveResult> save = recorder.SaveAsync();
            yield return Await(save);

            SaveResult result = save.Result;
            Assert.IsTrue(result.Succeeded, result.Message);
            byte[] file = File.ReadAllBytes(result.Path);
            Assert.IsTrue(file.Length == result.Bytes && result.Seconds > 0, "The clip is not as long as its result says.");
            Assert.IsTrue(Encoding.ASCII.GetString(file, 4, 4) == "ftyp", "The clip is not an MP4 file.");
        }
    }
}
