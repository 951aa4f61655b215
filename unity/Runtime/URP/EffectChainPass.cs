using UnityEngine;
using UnityEngine.Rendering.Universal;
#if !LOOKBACK_URP_GRAPH_ONLY
using UnityEngine.Rendering;
#endif

namespace Lookback.URP
{
    // Runs a plan that has just been read. Without the render graph, every input is a texture.
    sealed partial class EffectChainPass : ScriptableRenderPass
    {
        public readonly EffectPlan Plan = new();
        public Material BuiltIn;

#if !LOOKBACK_URP_GRAPH_ONLY
        static readonly int[] s_TargetIds = EffectDraw.NumberedIds("_LookbackEffect", EffectPlan.MaxPasses);

        readonly EffectDraw _draw = new();

#if LOOKBACK_URP_GRAPH
        [System.Obsolete("Only URP's compatibility mode calls this.")]
#endif
        public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData)
        {
            RTHandle color = renderingData.cameraData.renderer.cameraColorTargetHandle;
            if (!CameraColor.IsTexture(color))
                return;
            RenderTextureDescriptor camera = color.rt.descriptor;
            CommandBuffer commands = CommandBufferPool.Get("Lookback effects");
            for (int i = 0; i < Plan.Count; i++)
            {
                if (Plan[i].IsNeeded)
                    Draw(commands, Plan[i], color.nameID, camera);
            }
            for (int i = 0; i < Plan.Count; i++)
            {
                if (Plan[i].IsNeeded && !Plan[i].WritesCamera)
                    commands.ReleaseTemporaryRT(s_TargetIds[i]);
            }
            // URP takes its own attachments to be set still.
            CoreUtils.SetRenderTarget(commands, color, renderingData.cameraData.renderer.cameraDepthTargetHandle);
            context.ExecuteCommandBuffer(commands);
            CommandBufferPool.Release(commands);
        }

        void Draw(CommandBuffer commands, EffectPlan.Step step, RenderTargetIdentifier color, RenderTextureDescriptor output)
        {
            output.width = EffectDraw.Halve(output.width, step.Pass.Halvings);
            output.height = EffectDraw.Halve(output.height, step.Pass.Halvings);
            output.msaaSamples = 1;
            output.depthBufferBits = 0;
            output.bindMS = false;
            if (!step.WritesCamera)
                commands.GetTemporaryRT(s_TargetIds[step.Index], output, FilterMode.Bilinear);

            for (int slot = 0; slot < EffectPlan.MaxSlots; slot++)
            {
                int source = step.Sources[slot];
                if (source == EffectPlan.Unused)
                    continue;
                RenderTargetIdentifier input = source == EffectPlan.CameraColor ? color : new RenderTargetIdentifier(s_TargetIds[source]);
                commands.SetGlobalTexture(EffectDraw.InputIds[slot], input);
                if (slot == 0)
                    commands.SetGlobalTexture(EffectDraw.BlitTextureId, input);
            }
            _draw.Prepare(step, BuiltIn, EffectReading.Texture, output.width, output.height);
            RenderTargetIdentifier target = step.WritesCamera ? color : new RenderTargetIdentifier(s_TargetIds[step.Index]);
            commands.SetRenderTarget(target, 0, CubemapFace.Unknown, -1);
            commands.DrawProcedural(Matrix4x4.identity, _draw.Material, _draw.ShaderPass, MeshTopology.Triangles, 3, 1, _draw.Properties);
        }
#endif
    }
}
