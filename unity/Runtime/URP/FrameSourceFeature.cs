using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
#if LOOKBACK_URP_GRAPH
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace Lookback.URP
{
    /// <summary>
    /// Gives frames to each <see cref="UrpFrameSource"/>. Add it to the renderer, after the features that the clip should
    /// show. It adds no pass to a frame that no recorder wants.
    /// </summary>
    [DisallowMultipleRendererFeature]
    public sealed class FrameSourceFeature : ScriptableRendererFeature
    {
        CapturePass _pass;

        /// <inheritdoc/>
        public override void Create() => _pass ??= new CapturePass();

        /// <inheritdoc/>
        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
            if (renderingData.cameraData.resolveFinalTarget && UrpFrameSource.Choose(renderingData.cameraData.camera, _pass.Sources))
                renderer.EnqueuePass(_pass);
        }

        sealed class CapturePass : ScriptableRenderPass
        {
            public readonly List<UrpFrameSource> Sources = new();

            public CapturePass()
            {
                // Any later, and URP may have drawn its post-processing straight to the screen.
                renderPassEvent = RenderPassEvent.AfterRenderingPostProcessing;
#if LOOKBACK_URP_GRAPH
                requiresIntermediateTexture = true;
#endif
            }

#if LOOKBACK_URP_GRAPH
            // A plug-in's event cannot run inside a native render pass, so this one is unsafe.
            public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
            {
                if (!CameraColor.IsTexture(frameData, out TextureHandle color))
                    return;
                using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass("Lookback capture", out PassData data);
                (data.Pass, data.Color) = (this, color);
                builder.UseTexture(color);
                builder.AllowPassCulling(false);
                builder.SetRenderFunc(static (PassData data, UnsafeGraphContext context) =>
                    data.Pass.Submit(data.Color, CommandBufferHelpers.GetNativeCommandBuffer(context.cmd)));
            }
#endif

#if !LOOKBACK_URP_GRAPH_ONLY
#if LOOKBACK_URP_GRAPH
            [System.Obsolete("Only URP's compatibility mode calls this.")]
#endif
            public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData)
            {
                RTHandle color = renderingData.cameraData.renderer.cameraColorTargetHandle;
                if (!CameraColor.IsTexture(color))
                    return;
                CommandBuffer commands = CommandBufferPool.Get("Lookback capture");
                Submit(color.rt, commands);
                // URP takes its own attachments to be set still.
                CoreUtils.SetRenderTarget(commands, color, renderingData.cameraData.renderer.cameraDepthTargetHandle);
                context.ExecuteCommandBuffer(commands);
                CommandBufferPool.Release(commands);
            }
#endif

            void Submit(Texture color, CommandBuffer commands)
            {
                foreach (UrpFrameSource source in Sources)
                    source.Submit(color, commands);
            }
        }

#if LOOKBACK_URP_GRAPH
        sealed class PassData
        {
            public CapturePass Pass;
            public TextureHandle Color;
        }
#endif
    }
}
