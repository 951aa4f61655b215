#if LOOKBACK_URP_GRAPH
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.RenderGraphModule.Util;
using UnityEngine.Rendering.Universal;

namespace Lookback.URP
{
    // Each step is a raster pass. The graph merges those that fetch into one native pass, and then
    // never stores the images between them.
    sealed partial class EffectChainPass
    {
        // The fewest input attachments that a Vulkan device may have.
        const int MaxFetched = 4;

        readonly Image[] _outputs = new Image[EffectPlan.MaxPasses];
        Image _camera;

        public EffectChainPass() => requiresIntermediateTexture = true;

        // Elsewhere a fetch becomes a load from a multisampled texture, which the camera's colour is not bound as.
        static bool CanFetchSamples =>
            SystemInfo.graphicsDeviceType is GraphicsDeviceType.Vulkan or GraphicsDeviceType.Metal or GraphicsDeviceType.Direct3D12
            && RenderGraphUtils.CanAddCopyPassMSAA();

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            if (!CameraColor.IsTexture(frameData, out TextureHandle color))
                return;
            TextureDesc description = renderGraph.GetTextureDesc(color);
            _camera = new Image { Handle = color, Samples = description.msaaSamples };
            // The Scene view has no native passes, and the two eyes of XR need other declarations.
            bool mayFetch = frameData.Get<UniversalCameraData>().cameraType != CameraType.SceneView
                            && description.dimension == TextureDimension.Tex2D;

            for (int i = 0; i < Plan.Count; i++)
            {
                EffectPlan.Step step = Plan[i];
                if (!step.IsNeeded)
                    continue;
                int width = EffectDraw.Halve(description.width, step.Pass.Halvings);
                int height = EffectDraw.Halve(description.height, step.Pass.Halvings);
                _outputs[i] = step.WritesCamera ? _camera : CreateOutput(renderGraph, description, step, mayFetch, width, height);
                AddPass(renderGraph, step, mayFetch ? ReadingOf(step) : EffectReading.Texture, width, height);
            }
        }

        static Image CreateOutput(RenderGraph graph, TextureDesc description, EffectPlan.Step step, bool mayFetch, int width, int height)
        {
            description.name = "_LookbackEffect";
            description.width = width;
            description.height = height;
            description.clearBuffer = false;
            description.bindTextureMS = false;
            description.memoryless = RenderTextureMemoryless.None;
            if (!mayFetch || step.Pass.Halvings > 0 || !CanFetchSamples)
                description.msaaSamples = MSAASamples.None;
            return new Image { Handle = graph.CreateTexture(description), Samples = description.msaaSamples, Halvings = step.Pass.Halvings };
        }

        Image ImageOf(int source) => source == EffectPlan.CameraColor ? _camera : _outputs[source];

        // An input attachment has its target's size and samples, and is attached once. Unity closes up gaps
        // between their indices.
        EffectReading ReadingOf(EffectPlan.Step step)
        {
            Image output = _outputs[step.Index];
            bool multisampled = output.Samples != MSAASamples.None;
            if (step.Pass.ReadsNeighbors || (multisampled && !CanFetchSamples))
                return EffectReading.Texture;
            for (int slot = 0; slot < EffectPlan.MaxSlots; slot++)
            {
                int source = step.Sources[slot];
                if (source == EffectPlan.Unused)
                    continue;
                Image input = ImageOf(source);
                if (slot >= MaxFetched || (slot > 0 && step.Sources[slot - 1] == EffectPlan.Unused) || !IsFirstUse(step, slot)
                    || input.Samples != output.Samples || input.Halvings != output.Halvings)
                    return EffectReading.Texture;
            }
            return multisampled ? EffectReading.FetchMultisampled : EffectReading.Fetch;
        }

        static bool IsFirstUse(EffectPlan.Step step, int slot)
        {
            for (int earlier = 0; earlier < slot; earlier++)
            {
                if (step.Sources[earlier] == step.Sources[slot])
                    return false;
            }
            return true;
        }

        void AddPass(RenderGraph graph, EffectPlan.Step step, EffectReading wanted, int width, int height)
        {
            using IRasterRenderGraphBuilder builder = graph.AddRasterRenderPass(step.Name, out PassData data);
            data.Draw.Prepare(step, BuiltIn, wanted, width, height);
            for (int slot = 0; slot < EffectPlan.MaxSlots; slot++)
            {
                data.Textures[slot] = TextureHandle.nullHandle;
                if (step.Sources[slot] == EffectPlan.Unused)
                    continue;
                TextureHandle input = ImageOf(step.Sources[slot]).Handle;
                if (data.Draw.Reading != EffectReading.Texture)
                {
                    builder.SetInputAttachment(input, slot);
                    continue;
                }
                data.Textures[slot] = input;
                if (IsFirstUse(step, slot))
                    builder.UseTexture(input);
            }
            builder.SetRenderAttachment(_outputs[step.Index].Handle, 0, AccessFlags.WriteAll);
            builder.SetRenderFunc(static (PassData data, RasterGraphContext context) => data.Execute(context.cmd));
        }

        struct Image
        {
            public TextureHandle Handle;
            public MSAASamples Samples;
            public int Halvings;
        }

        // The graph keeps these for reuse, with what they held.
        sealed class PassData
        {
            public readonly EffectDraw Draw = new();
            public readonly TextureHandle[] Textures = new TextureHandle[EffectPlan.MaxSlots];

            public void Execute(RasterCommandBuffer commands)
            {
                for (int slot = 0; slot < EffectPlan.MaxSlots; slot++)
                {
                    if (Textures[slot].IsValid())
                        Draw.Properties.SetTexture(EffectDraw.InputIds[slot], Textures[slot]);
                }
                if (Textures[0].IsValid())
                    Draw.Properties.SetTexture(EffectDraw.BlitTextureId, Textures[0]);
                commands.DrawProcedural(Matrix4x4.identity, Draw.Material, Draw.ShaderPass, MeshTopology.Triangles, 3, 1, Draw.Properties);
            }
        }
    }
}
#endif
