using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;

namespace UnityEngine.Fake
{
    // A MonoBehaviour's messages, found by name as Unity finds them.
    sealed class Script
    {
        public readonly MonoBehaviour Behaviour;
        public readonly List<IEnumerator> Coroutines = new List<IEnumerator>();
        public readonly Action Update, LateUpdate, OnPostRender;
        public readonly Action<RenderTexture, RenderTexture> OnRenderImage;
        public readonly Action<float[], int> OnAudioFilterRead;
        public Action Start;
        public bool IsRunning;

        public Script(MonoBehaviour behaviour)
        {
            Behaviour = behaviour;
            Order = behaviour.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            (Start, Update, LateUpdate) = (Find<Action>("Start"), Find<Action>("Update"), Find<Action>("LateUpdate"));
            OnPostRender = Find<Action>("OnPostRender");
            OnRenderImage = Find<Action<RenderTexture, RenderTexture>>("OnRenderImage");
            OnAudioFilterRead = Find<Action<float[], int>>("OnAudioFilterRead");
            Engine.Call(Find<Action>("Awake"));
        }

        public int Order { get; }

        public void SetRunning(bool running)
        {
            IsRunning = running;
            Engine.SetListed(this, running);
            if (!Behaviour.Owner.activeSelf)
                Coroutines.Clear();
            Engine.Call(Find<Action>(running ? "OnEnable" : "OnDisable"));
        }

        public void Destroy() => Engine.Call(Find<Action>("OnDestroy"));

        public void Resume(bool endOfFrame)
        {
            for (int i = Coroutines.Count - 1; i >= 0 && IsRunning; i--)
            {
                if (Coroutines[i].Current is WaitForEndOfFrame == endOfFrame && !Coroutines[i].MoveNext())
                    Coroutines.RemoveAt(i);
            }
        }

        public T Find<T>(string message) where T : Delegate
        {
            const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            for (Type type = Behaviour.GetType(); type != null; type = type.BaseType)
            {
                if (type.GetMethod(message, Own) is MethodInfo method)
                    return (T)Delegate.CreateDelegate(typeof(T), Behaviour, method);
            }
            return null;
        }
    }
}
