// Only compiled against. Checked against UnityCsReference, branches 2022.3 and 6000.0: GUILayout.cs.
namespace UnityEngine
{
    public sealed class GUILayoutOption { }

    public partial class GUILayout
    {
        public static bool Button(string text, params GUILayoutOption[] options) => throw new System.NotSupportedException();
    }
}
