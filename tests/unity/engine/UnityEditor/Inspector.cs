// Only compiled against. Checked against UnityCsReference, branches 2022.3 and 6000.0: Editor.cs,
// EditorGUILayout.cs, MenuItem.cs, SerializedObject.bindings.cs, Selection.bindings.cs and Undo.bindings.cs.
using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum MessageType { None = 0, Info = 1, Warning = 2, Error = 3 }

    public class CustomEditor : Attribute
    {
        public CustomEditor(Type inspectedType) { }
    }

    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName, bool isValidateFunction, int priority) { }
    }

    public partial class Editor : ScriptableObject
    {
        public Object target => throw new NotSupportedException();
        public SerializedObject serializedObject => throw new NotSupportedException();

        public virtual void OnInspectorGUI() => throw new NotSupportedException();
        public virtual bool RequiresConstantRepaint() => throw new NotSupportedException();

        protected internal static void DrawPropertiesExcluding(SerializedObject obj, params string[] propertyToExclude) =>
            throw new NotSupportedException();
    }

    public partial class SerializedObject
    {
        public void Update() => throw new NotSupportedException();
        public bool ApplyModifiedProperties() => throw new NotSupportedException();
    }

    public sealed partial class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) => throw new NotSupportedException();
    }

    public sealed partial class Selection
    {
        public static GameObject activeGameObject { get; set; }
    }

    public partial class Undo
    {
        public static void RegisterCreatedObjectUndo(Object objectToUndo, string name) => throw new NotSupportedException();
    }
}
