// Checked against UnityCsReference, branches 2022.3 and 6000.0: AssemblyReloadEvents.cs,
// EditorApplication.cs and EditorAssemblies.cs.
using System;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public class InitializeOnLoadMethodAttribute : Attribute { }

    public static partial class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload
        {
            add => UnityEngine.Fake.Engine.BeforeReload += value.Invoke;
            remove => UnityEngine.Fake.Engine.BeforeReload -= value.Invoke;
        }
    }

    public sealed partial class EditorApplication
    {
        public static event Action quitting;
    }
}
