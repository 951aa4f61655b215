// Checked against UnityCsReference, branches 2022.3 and 6000.0: Transform.bindings.cs, RectTransform.bindings.cs,
// UICanvas.bindings.cs, Camera.bindings.cs, TextAsset.cs, BeforeRenderHelper.cs and Attributes.cs.
using System;
using UnityEngine.Events;
using UnityEngine.Fake;

namespace UnityEngine
{
    public enum RenderMode { ScreenSpaceOverlay = 0, ScreenSpaceCamera = 1, WorldSpace = 2 }

    [Flags]
    public enum CameraType { Game = 1, SceneView = 2, Preview = 4, VR = 8, Reflection = 16 }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class ExecuteAlways : Attribute { }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }

    [AttributeUsage(AttributeTargets.Method)]
    public class BeforeRenderOrderAttribute : Attribute
    {
        public BeforeRenderOrderAttribute(int order) { }
    }

    public sealed class RangeAttribute : PropertyAttribute
    {
        public RangeAttribute(float min, float max) { }
    }

    public sealed class MinAttribute : PropertyAttribute
    {
        public MinAttribute(float min) { }
    }

    public sealed class ColorUsageAttribute : PropertyAttribute
    {
        public ColorUsageAttribute(bool showAlpha) { }
    }

    public sealed class TextAreaAttribute : PropertyAttribute { }

    public sealed class HideInInspector : Attribute { }

    public partial class Application
    {
        public static event UnityAction onBeforeRender;

        internal static void RaiseBeforeRender() => onBeforeRender?.Invoke();
    }

    public partial class TextAsset : Object
    {
        // The stand-in's own.
        public TextAsset(byte[] bytes) => this.bytes = bytes;

        public byte[] bytes { get; }
    }

    public sealed partial class GameObject
    {
        public int layer { get; set; }

        // Made when it is first asked for, so add a RectTransform before that.
        public Transform transform => GetComponent<Transform>() ?? AddComponent<Transform>();
    }

    public partial class Component
    {
        public Transform transform => gameObject.transform;

        public T GetComponentInParent<T>()
        {
            for (Transform level = transform; level is object; level = level.parent)
            {
                if (level.TryGetComponent(out T found))
                    return found;
            }
            return default;
        }
    }

    public partial class Transform : Component
    {
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.Euler(0, 0, 0);
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);

        public Matrix4x4 localToWorldMatrix =>
            (parent?.localToWorldMatrix ?? Matrix4x4.identity) * Matrix4x4.Translate(localPosition) * localRotation.Turn * Matrix4x4.Scale(localScale);

        public Vector3 forward => Turn.MultiplyPoint3x4(new Vector3(0, 0, 1));

        internal Matrix4x4 Turn => (parent?.Turn ?? Matrix4x4.identity) * Use(localRotation).Turn;

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            Engine.Require(!worldPositionStays, "The fake keeps only the local position");
            this.parent = parent;
        }
    }

    // Its anchors are together, and its pivot is its centre.
    public sealed partial class RectTransform : Transform
    {
        public Vector2 sizeDelta { get; set; }

        public Rect rect => new Rect(-sizeDelta.x / 2, -sizeDelta.y / 2, sizeDelta.x, sizeDelta.y);
    }

    // Unlike Unity's, it does not place its own transform.
    public sealed partial class Canvas : Behaviour
    {
        public RenderMode renderMode { get; set; } = RenderMode.WorldSpace;
        public Camera worldCamera { get; set; }

        public Canvas rootCanvas => transform.parent?.GetComponentInParent<Canvas>()?.rootCanvas ?? this;
    }

    public sealed partial class Camera
    {
        public static int allCamerasCount => GetAllCameras(null);

        public int cullingMask { get; set; } = -1;
        public RenderTexture targetTexture { get; set; }
        public Rect rect { get; set; } = new Rect(0, 0, 1, 1);
        public float fieldOfView { get; set; } = 60;
        // The setter is the stand-in's own.
        public bool stereoEnabled { get; set; }

        public Rect pixelRect
        {
            get
            {
                (int width, int height) = targetTexture != null ? (targetTexture.width, targetTexture.height) : (Screen.width, Screen.height);
                return new Rect(rect.x * width, rect.y * height, rect.width * width, rect.height * height);
            }
        }

        public bool orthographic => false;

        public float aspect => pixelRect.width / pixelRect.height;

        public Matrix4x4 projectionMatrix => Matrix4x4.Perspective(fieldOfView, aspect, 0.3f, 1000);

        // It looks along its negative z axis.
        public Matrix4x4 worldToCameraMatrix
        {
            get
            {
                Vector3 place = transform.localToWorldMatrix.MultiplyPoint3x4(default);
                return Matrix4x4.Scale(new Vector3(1, 1, -1)) * transform.Turn.transpose * Matrix4x4.Translate(new Vector3(-place.x, -place.y, -place.z));
            }
        }

        public static int GetAllCameras(Camera[] cameras)
        {
            int count = 0;
            foreach (GameObject candidate in Engine.OnMainThread(Engine.Objects))
            {
                if (!candidate.TryGetComponent(out Camera camera) || !camera.IsRunning)
                    continue;
                if (cameras != null)
                    cameras[count] = camera;
                count++;
            }
            return count;
        }
    }
}

namespace UnityEngine.Scripting
{
    [AttributeUsage(AttributeTargets.Assembly)]
    public class AlwaysLinkAssemblyAttribute : Attribute { }
}
