using System;
using System.Threading;
using Lookback.Native;
using UnityEngine;

namespace Lookback
{
    // Ends the package's work with Play mode, the application or the domain. The plug-in outlives
    // the domain, and with domain reload switched off so do all static fields. Main thread.
    static class Lifetime
    {
        static readonly TimeSpan s_Patience = TimeSpan.FromSeconds(5);

        // Play mode, the application or the domain is ending: dispose of recorders and overlays.
        public static Subscribers PlayEnding { get; } = new Subscribers();

        // From Application.quitting until Play mode starts again.
        public static bool HasQuit { get; private set; }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void BeginPlay()
        {
            HasQuit = false;
            Application.quitting -= Quit;
            Application.quitting += Quit;
        }

#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
        static void WatchEditor()
        {
            BeginPlay(); // Scripts may be reloaded in the middle of Play mode.
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += EndEverything;
            UnityEditor.EditorApplication.quitting += EndEverything;
        }
#endif

        // The Editor raises this on leaving Play mode, and saves then go on in the background.
        static void Quit()
        {
            HasQuit = true;
            if (Application.isEditor)
                EndPlay();
            else
                EndEverything();
        }

        static void EndPlay()
        {
            PlayEnding.Invoke();
            GameLoop.Stop();
        }

        static void EndEverything()
        {
            EndPlay();
            if (!PluginDevice.IsLoaded)
                return;
            if (!SpinWait.SpinUntil(IsIdle, s_Patience))
                Job.CancelAll();
            // A thread that is still inside a recorder, as on a hung disk, must not lose it.
            if (SpinWait.SpinUntil(IsIdle, s_Patience))
                Plugin.lookback_unity_reset();
            PluginDevice.ReleaseCommands();
        }

        static bool IsIdle() => !RecorderHandle.AnyOpen && !Job.AnyRunning;
    }
}
