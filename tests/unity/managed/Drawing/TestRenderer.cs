using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Lookback.Tests
{
    // Takes one feature through a camera's frame as URP does, with the render graph or without.
    sealed class TestRenderer : ScriptableRenderer
    {
        readonly ContextContainer _frameData = new ContextContainer();
        readonly CommandBuffer _commands = new CommandBuffer();
        readonly ScriptableRendererFeature _feature;

        public TestRenderer(ScriptableRendererFeature feature, RenderTexture color)
        {
            (_feature, Color) = (feature, color);
            Description = new TextureDesc { width = color.width, height = color.height, dimension = TextureDimension.Tex2D, msaaSamples = MSAASamples.None };
            _frameData.Create<UniversalCameraData>();
            _frameData.Create<UniversalResourceData>();
            feature.Create();
        }

        public TextureDesc Description;

        public RenderGraph Graph { get; } = new RenderGraph();
        public RenderTexture Color { get; }
        public CameraType CameraType { get; set; } = CameraType.Game;
        public bool UsesGraph { get; set; } = true;
        public List<ScriptableRenderPass> Enqueued => Queue;

        public void Render(Camera camera = null, bool endsStack = true)
        {
            var data = new RenderingData { cameraData = { camera = camera, cameraType = CameraType, renderer = this, resolveFinalTarget = endsStack } };
            Queue.Clear();
            _feature.AddRenderPasses(this, ref data);
            if (!UsesGraph)
            {
#pragma warning disable CS0618 // the path of Unity 2022.3, and of the compatibility mode
                cameraColorTargetHandle ??= new RTHandle(Color);
                foreach (ScriptableRenderPass pass in Queue)
                    pass.Execute(default, ref data);
#pragma warning restore CS0618
                return;
            }

            Graph.Begin();
            _frameData.Get<UniversalCameraData>().cameraType = CameraType;
            UniversalResourceData resources = _frameData.Get<UniversalResourceData>();
            resources.isActiveTargetBackBuffer = !Queue.Exists(pass => pass.requiresIntermediateTexture);
            resources.activeColorTexture = Graph.Import(Color, Description, resources.isActiveTargetBackBuffer);
            foreach (ScriptableRenderPass pass in Queue)
                pass.RecordRenderGraph(Graph, _frameData);
            _commands.Clear();
            Graph.Execute(_commands);
            Graphics.ExecuteCommandBuffer(_commands);
        }
    }
}
