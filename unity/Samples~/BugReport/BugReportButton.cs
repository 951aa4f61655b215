#if !LOOKBACK_DISABLE
using System;
using System.IO;
using System.Threading.Tasks;
using UnityEngine;

namespace Lookback.Samples
{
    // A button in the corner of every scene. It holds the footage from the moment of the click while the player
    // writes a report, and then saves the clip with the report beside it.
    public sealed class BugReportButton : MonoBehaviour
    {
        Recorder _own;
        Snapshot _snapshot;
        Task<SaveResult> _save;
        string _report = "", _status = "";

        // Delete this to put the component where you want it instead.
        [RuntimeInitializeOnLoadMethod]
        static void Install() => DontDestroyOnLoad(new GameObject("Bug report").AddComponent<BugReportButton>().gameObject);

        Recorder Recorder => RecorderBehaviour.Main != null ? RecorderBehaviour.Main.Recorder : _own;

        void Start()
        {
            if (Recorder == null)
                _own = new Recorder();
        }

        void Update()
        {
            if (_save == null || !_save.IsCompleted)
                return;
            SaveResult result = _save.Result;
            _save = null;
            // After a failure the form stays, so that the player can try again.
            _status = result.Succeeded ? WriteReport(result.Path) : result.Message;
        }

        void OnGUI()
        {
            GUI.Label(new Rect(10, 150, 400, 60), _status);
            if (_snapshot == null)
            {
                if (GUI.Button(new Rect(10, 10, 120, 30), "Report a bug"))
                    (_snapshot, _status) = (Recorder?.TakeSnapshot(), "");
            }
            else if (_save == null)
            {
                _report = GUI.TextArea(new Rect(10, 10, 400, 100), _report);
                if (GUI.Button(new Rect(10, 115, 120, 30), "Save"))
                    (_save, _status) = (_snapshot.SaveAsync(), "Saving...");
                else if (GUI.Button(new Rect(140, 115, 120, 30), "Cancel"))
                    CloseForm();
            }
        }

        void OnDestroy()
        {
            CloseForm();
            _own?.Dispose();
        }

        // This is the place to upload the two files.
        string WriteReport(string clip)
        {
            try
            {
                File.WriteAllText(Path.ChangeExtension(clip, ".txt"), _report);
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                return failure.Message;
            }
            CloseForm();
            return $"Saved {clip}";
        }

        void CloseForm()
        {
            _snapshot?.Dispose();
            (_snapshot, _report) = (null, "");
        }
    }
}
#endif
