// Checked against com.unity.render-pipelines.core, as URP 14 and 17 use it.
using System.Collections.Generic;

namespace UnityEngine.Rendering
{
    public class RTHandle
    {
        // The stand-in's own. Null is the back buffer.
        public RTHandle(RenderTexture texture) => rt = texture;

        public RenderTexture rt { get; }

        public RenderTargetIdentifier nameID => new RenderTargetIdentifier(rt);
    }

    public static class CommandBufferPool
    {
        static readonly Stack<CommandBuffer> Free = new Stack<CommandBuffer>();

        public static CommandBuffer Get(string name) => Free.Count > 0 ? Free.Pop() : new CommandBuffer();

        public static void Release(CommandBuffer buffer)
        {
            buffer.Clear();
            Free.Push(buffer);
        }
    }

    public static class CoreUtils
    {
        public static Material CreateEngineMaterial(Shader shader) => new Material(shader);

        public static void Destroy(Object obj)
        {
            if (obj != null)
                Object.Destroy(obj);
        }

        public static void SetRenderTarget(CommandBuffer cmd, RTHandle colorBuffer, RTHandle depthBuffer) =>
            cmd.SetRenderTarget(colorBuffer.nameID, 0, CubemapFace.Unknown, -1);
    }

#if RENDER_GRAPH
    public enum MSAASamples
    {
        None = 1,
        MSAA2x = 2,
        MSAA4x = 4,
        MSAA8x = 8,
    }

    public abstract class ContextItem
    {
    }

    public class ContextContainer
    {
        readonly Dictionary<System.Type, ContextItem> items = new Dictionary<System.Type, ContextItem>();

        public T Create<T>() where T : ContextItem, new() => (T)(items[typeof(T)] = new T());

        public T Get<T>() where T : ContextItem, new() => (T)items[typeof(T)];
    }

    public class RasterCommandBuffer
    {
        internal CommandBuffer Wrapped;

        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology,
                                   int vertexCount, int instanceCount, MaterialPropertyBlock properties) =>
            Wrapped.DrawProcedural(matrix, material, shaderPass, topology, vertexCount, instanceCount, properties);
    }

    public class UnsafeCommandBuffer
    {
        internal CommandBuffer Wrapped;
    }

    public struct CommandBufferHelpers
    {
        public static CommandBuffer GetNativeCommandBuffer(UnsafeCommandBuffer baseBuffer) => baseBuffer.Wrapped;
    }
#endif
}
