// Checked against UnityCsReference, branches 2022.3 and 6000.0: Modules/IMGUI/GUI.cs.
namespace UnityEngine
{
    public partial class GUI
    {
        // The stand-in's own: what the player does during the next OnGUI(), and the latest label.
        public static string Clicked, Typed, Shown;

        public static void Label(Rect position, string text) => Shown = text;

        public static bool Button(Rect position, string text) => text == Clicked;

        public static string TextArea(Rect position, string text) => text + Typed;
    }
}
