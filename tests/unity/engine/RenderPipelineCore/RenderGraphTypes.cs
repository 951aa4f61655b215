// Checked against Runtime/RenderGraph of com.unity.render-pipelines.core 17, in Unity-Technologies/Graphics.
#if RENDER_GRAPH
using System;

namespace UnityEngine.Rendering.RenderGraphModule
{
    [Flags]
    public enum AccessFlags
    {
        None = 0,
        Read = 1,
        Write = 2,
        Discard = 4,
        WriteAll = Write | Discard,
        ReadWrite = Read | Write,
    }

    public struct TextureDesc
    {
        public int width, height;
        public TextureDimension dimension;
        public MSAASamples msaaSamples;
        public bool bindTextureMS, clearBuffer;
        public RenderTextureMemoryless memoryless;
        public string name;
    }

    public struct TextureHandle
    {
        internal RenderGraph.Resource Resource;
        internal int Execution;

        public static TextureHandle nullHandle => default;

        public static implicit operator Texture(TextureHandle texture) => texture.Resource?.Resolve(texture);

        public static implicit operator RenderTexture(TextureHandle texture) => texture.Resource?.Resolve(texture);

        public bool IsValid() => Resource != null && Execution == Resource.Graph.Execution;
    }

    public struct RasterGraphContext
    {
        public RasterCommandBuffer cmd { get; internal set; }
    }

    public class UnsafeGraphContext
    {
        public UnsafeCommandBuffer cmd { get; } = new UnsafeCommandBuffer();
    }

    public delegate void BaseRenderFunc<PassData, ContextType>(PassData data, ContextType renderGraphContext)
        where PassData : class, new();

    public interface IBaseRenderGraphBuilder : IDisposable
    {
        void UseTexture(in TextureHandle input, AccessFlags flags = AccessFlags.Read);

        void AllowPassCulling(bool value);
    }

    public interface IRasterRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderAttachment(TextureHandle tex, int index, AccessFlags flags = AccessFlags.Write);

        void SetInputAttachment(TextureHandle tex, int index, AccessFlags flags = AccessFlags.Read);

        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, RasterGraphContext> renderFunc) where PassData : class, new();
    }

    public interface IUnsafeRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, UnsafeGraphContext> renderFunc) where PassData : class, new();
    }
}

namespace UnityEngine.Rendering.RenderGraphModule.Util
{
    public static class RenderGraphUtils
    {
        // The stand-in's own.
        public static bool ShadesSamples = true;

        public static bool CanAddCopyPassMSAA() => ShadesSamples;
    }
}
#endif
