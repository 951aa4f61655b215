// Checked against com.unity.render-pipelines.universal 14 and 17, in Unity-Technologies/Graphics and a copy of 14.0.8.
// In 17 the fields of CameraData are properties that return references, which read the same.
using System;
using System.Collections.Generic;
#if RENDER_GRAPH
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace UnityEngine.Rendering.Universal
{
    public enum RenderPassEvent
    {
        BeforeRenderingTransparents = 450,
        BeforeRenderingPostProcessing = 550,
        AfterRenderingPostProcessing = 600,
    }

    public enum CameraRenderType
    {
        Base,
        Overlay,
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class DisallowMultipleRendererFeature : Attribute
    {
    }

    // The setters are the stand-in's own.
    public class UniversalAdditionalCameraData : MonoBehaviour
    {
        public CameraRenderType renderType { get; set; }

        public ScriptableRenderer scriptableRenderer { get; set; }

        public List<Camera> cameraStack { get; } = new List<Camera>();
    }

    public struct CameraData
    {
        public Camera camera;
        public CameraType cameraType;
        public bool resolveFinalTarget;
        public ScriptableRenderer renderer;
    }

    public struct RenderingData
    {
        public CameraData cameraData;
    }

    public abstract class ScriptableRenderer
    {
        // The stand-in's own, as are the setters below.
        protected List<ScriptableRenderPass> Queue { get; } = new List<ScriptableRenderPass>();

#if !RENDER_GRAPH_ONLY
#if RENDER_GRAPH
        [Obsolete("For compatibility mode only.")]
#endif
        public RTHandle cameraColorTargetHandle { get; protected set; }

#if RENDER_GRAPH
        [Obsolete("For compatibility mode only.")]
#endif
        public RTHandle cameraDepthTargetHandle { get; protected set; }
#endif

        public bool SupportsCameraStackingType(CameraRenderType cameraRenderType) => true;

        public void EnqueuePass(ScriptableRenderPass pass) => Queue.Add(pass);
    }

    public abstract class ScriptableRenderPass
    {
        public RenderPassEvent renderPassEvent { get; set; }

#if RENDER_GRAPH
        public bool requiresIntermediateTexture { get; set; }

        public virtual void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) =>
            throw new NotImplementedException("The pass does nothing in the render graph.");

#if !RENDER_GRAPH_ONLY
        [Obsolete("For compatibility mode only.")]
        public virtual void Execute(ScriptableRenderContext context, ref RenderingData renderingData) =>
            throw new NotImplementedException("The pass does nothing in compatibility mode.");
#endif
#else
        public abstract void Execute(ScriptableRenderContext context, ref RenderingData renderingData);
#endif
    }

    public abstract class ScriptableRendererFeature : ScriptableObject, IDisposable
    {
        public abstract void Create();

        public abstract void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData);

        public void Dispose() => Dispose(true);

        protected virtual void Dispose(bool disposing)
        {
        }
    }

#if RENDER_GRAPH
    public class UniversalCameraData : ContextItem
    {
        public CameraType cameraType;
    }

    // The setters are the stand-in's own.
    public class UniversalResourceData : ContextItem
    {
        public TextureHandle activeColorTexture { get; set; }

        public bool isActiveTargetBackBuffer { get; set; }
    }
#endif
}
