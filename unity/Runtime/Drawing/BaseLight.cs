using UnityEngine;

namespace Lookback
{
    /// <summary>
    /// A light that reaches shaders through global values rather than through Unity's lighting. It is published just
    /// before each frame is rendered, and works in edit mode too.
    /// </summary>
    [ExecuteAlways]
    public abstract class BaseLight : MonoBehaviour
    {
        /// <summary>Adds the light, and publishes it at once.</summary>
        protected virtual void OnEnable()
        {
            AddLight();
            UpdateLights(true);
            Application.onBeforeRender += BeforeRender;
        }

        /// <summary>Removes the light, and publishes that at once.</summary>
        protected virtual void OnDisable()
        {
            Application.onBeforeRender -= BeforeRender;
            RemoveLight();
            UpdateLights(true);
        }

#if UNITY_EDITOR
        // In edit mode the scene changes while the frame number does not.
        private protected void Update()
        {
            if (!Application.isPlaying)
                UpdateLights(true);
        }
#endif

        /// <summary>Adds this one to the lights of its kind.</summary>
        protected abstract void AddLight();

        /// <summary>Removes this one from the lights of its kind.</summary>
        protected abstract void RemoveLight();

        /// <summary>Publishes all the lights of its kind. Each of them calls this in each frame.</summary>
        /// <param name="force">Whether to publish even if that has been done for this frame.</param>
        protected abstract void UpdateLights(bool force);

        // Late, so that whatever moves a light before rendering has done so.
        [BeforeRenderOrder(int.MaxValue)]
        void BeforeRender() => UpdateLights(false);
    }
}
