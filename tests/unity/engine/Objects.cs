// Checked against UnityCsReference, branches 2022.3 and 6000.0: UnityEngineObject.bindings.cs,
// GameObject.bindings.cs, Component.bindings.cs, MonoBehaviour.bindings.cs and SceneManager.cs.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Fake;

namespace UnityEngine
{
    [Flags]
    public enum HideFlags { None = 0, HideInHierarchy = 1, HideInInspector = 2, DontSave = 52, HideAndDontSave = 61 }

    public enum FindObjectsSortMode { None = 0, InstanceID = 1 }

    public partial class Object
    {
        static int s_LastId;
        readonly int _id = ++s_LastId;
        string _name = "";

        public string name
        {
            get => this is Component part ? part.gameObject.name : Use(_name);
            set => _name = Use(value);
        }

        public HideFlags hideFlags { get; set; }

        internal bool IsDestroyed { get; private set; }

        public static implicit operator bool(Object exists) => exists != null;

        public static bool operator ==(Object x, Object y) => ReferenceEquals(Alive(x), Alive(y));

        public static bool operator !=(Object x, Object y) => !(x == y);

        public static void Destroy(Object obj)
        {
            Engine.Require(Application.isPlaying, "Destroy may not be called from edit mode");
            Engine.Doomed.Enqueue(obj);
        }

        public static void DestroyImmediate(Object obj)
        {
            Engine.RequireMainThread();
            if (obj == null)
                return;
            obj.OnDestroyed();
            obj.IsDestroyed = true;
        }

        public static void DontDestroyOnLoad(Object target)
        {
            Engine.Require(Application.isPlaying, "DontDestroyOnLoad can only be used in play mode");
            (target as GameObject ?? ((Component)target).gameObject).OutlivesScene = true;
        }

#if UNITY_6000_4_OR_NEWER
        public static T[] FindObjectsByType<T>() where T : Object => throw new NotSupportedException();

        [Obsolete("There is no sort mode any more.")]
#endif
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object =>
            Engine.Objects.Where(o => o.activeSelf).SelectMany(o => o.Components).OfType<T>().ToArray();

        public int GetInstanceID() => _id;

        public override bool Equals(object other) => this == other as Object;

        public override int GetHashCode() => _id;

        internal virtual void OnDestroyed() { }

        // What Unity demands of every call into an object's native side.
        internal T Use<T>(T value)
        {
            Engine.RequireMainThread();
            Engine.Require(!IsDestroyed, "The object has been destroyed but you are still trying to access it");
            return value;
        }

        static Object Alive(Object obj) => obj is null || obj.IsDestroyed ? null : obj;
    }

    public sealed partial class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        internal bool OutlivesScene;

        public GameObject(string name)
        {
            this.name = name;
            Engine.Objects.Add(this);
        }

        public bool activeSelf { get; private set; } = true;

        public void SetActive(bool value)
        {
            activeSelf = Use(value);
            foreach (Behaviour behaviour in Components.OfType<Behaviour>().ToArray())
                behaviour.Refresh();
        }

        public T AddComponent<T>() where T : Component
        {
            var component = (T)Activator.CreateInstance(typeof(T), true);
            component.Owner = Use(this);
            Components.Add(component);
            (component as Behaviour)?.Refresh();
            return component;
        }

        public T GetComponent<T>() => TryGetComponent(out T component) ? component : default;

        public bool TryGetComponent<T>(out T component)
        {
            foreach (Component candidate in Use(Components))
            {
                if (candidate is T found)
                {
                    component = found;
                    return true;
                }
            }
            component = default;
            return false;
        }

        internal override void OnDestroyed()
        {
            foreach (Component component in Components.ToArray())
                DestroyImmediate(component);
            Engine.Objects.Remove(this);
        }
    }

    public partial class Component : Object
    {
        internal GameObject Owner;

        public GameObject gameObject => Use(Owner);

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);

        internal override void OnDestroyed() => Owner.Components.Remove(this);
    }

    public partial class Behaviour : Component
    {
        bool _enabled = true, _running;

        public bool enabled
        {
            get => Use(_enabled);
            set
            {
                _enabled = Use(value);
                Refresh();
            }
        }

        public bool isActiveAndEnabled => Use(_running);

        internal bool IsRunning => _running;

        internal void Refresh()
        {
            if (_running != (_enabled && Owner.activeSelf))
                OnRunning(_running = !_running);
        }

        internal virtual void OnRunning(bool running) { }

        internal override void OnDestroyed()
        {
            enabled = false;
            base.OnDestroyed();
        }
    }

    public partial class MonoBehaviour : Behaviour
    {
        internal Script Script;

        public Coroutine StartCoroutine(IEnumerator routine)
        {
            Engine.Require(isActiveAndEnabled, "A coroutine needs an active object");
            if (routine.MoveNext())
                Script.Coroutines.Add(routine);
            return new Coroutine();
        }

        internal override void OnRunning(bool running) => (Script ??= new Script(this)).SetRunning(running);

        internal override void OnDestroyed()
        {
            base.OnDestroyed();
            Script?.Destroy();
        }
    }

    public partial class ScriptableObject : Object { }

    public class YieldInstruction { }

    public sealed class Coroutine : YieldInstruction { }

    public sealed class WaitForEndOfFrame : YieldInstruction { }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();
    public delegate void UnityAction<T0>(T0 arg0);
    public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);

    [Serializable]
    public partial class UnityEvent<T0>
    {
        UnityAction<T0> _listeners;

        public void AddListener(UnityAction<T0> call) => _listeners += call;

        public void RemoveListener(UnityAction<T0> call) => _listeners -= call;

        public void Invoke(T0 arg0) => _listeners?.Invoke(arg0);
    }
}

namespace UnityEngine.SceneManagement
{
    public partial struct Scene { }

    public enum LoadSceneMode { Single = 0, Additive = 1 }

    public partial class SceneManager
    {
        public static event Events.UnityAction<Scene, LoadSceneMode> sceneLoaded;

        internal static void RaiseLoaded() => sceneLoaded?.Invoke(default, LoadSceneMode.Single);
    }
}
