// A render graph that records its passes, and throws where Unity's documentation or validation forbids
// something. Like Unity's, it reuses passes and their data without clearing the data, and makes no garbage
// once warm. The members under "For tests" are the stand-in's own.
#if RENDER_GRAPH
using System;
using System.Collections.Generic;

namespace UnityEngine.Rendering.RenderGraphModule
{
    public class RenderGraph
    {
        readonly List<Resource> resources = new List<Resource>();
        readonly List<Pass> spare = new List<Pass>();
        readonly RasterCommandBuffer raster = new RasterCommandBuffer();
        readonly UnsafeGraphContext unsafeContext = new UnsafeGraphContext();
        int resourceCount;
        Pass open;

        internal int Execution { get; private set; }

        public IRasterRenderGraphBuilder AddRasterRenderPass<PassData>(string passName, out PassData passData)
            where PassData : class, new() => Add(passName, true, out passData);

        public IUnsafeRenderGraphBuilder AddUnsafePass<PassData>(string passName, out PassData passData)
            where PassData : class, new() => Add(passName, false, out passData);

        public TextureDesc GetTextureDesc(TextureHandle texture) => Use(texture).Description;

        public TextureHandle CreateTexture(in TextureDesc desc) => Import(null, desc);

        // ---- For tests ----

        public List<Pass> Passes { get; } = new List<Pass>();

        public Pass Running { get; private set; }

        public void Begin()
        {
            Execution++;
            resourceCount = 0;
            for (int i = Passes.Count - 1; i >= 0; i--)
                spare.Add(Passes[i]);
            Passes.Clear();
        }

        public TextureHandle Import(RenderTexture texture, in TextureDesc desc, bool isBackBuffer = false)
        {
            Require(desc.width > 0 && desc.height > 0, "a texture has a size");
            if (resourceCount == resources.Count)
                resources.Add(new Resource { Graph = this });
            Resource resource = resources[resourceCount++];
            (resource.Description, resource.Imported, resource.IsBackBuffer) = (desc, texture, isBackBuffer);
            resource.IsWritten = resource.IsRead = texture != null || isBackBuffer;
            return new TextureHandle { Resource = resource, Execution = Execution };
        }

        // Culls, merges and runs the passes.
        public void Execute(CommandBuffer commands)
        {
            Require(open == null, "a builder is disposed");
            for (int i = Passes.Count - 1; i >= 0; i--)
            {
                Pass pass = Passes[i];
                pass.IsCulled = pass.MayBeCulled && (pass.Target == null || !pass.Target.IsRead);
                for (int j = 0; !pass.IsCulled && j < pass.Textures.Count + pass.Fetched.Count; j++)
                    (j < pass.Textures.Count ? pass.Textures[j] : pass.Fetched[j - pass.Textures.Count]).IsRead = true;
            }

            raster.Wrapped = unsafeContext.cmd.Wrapped = commands;
            int first = 0, native = -1;
            for (int i = 0; i < Passes.Count; i++)
            {
                Pass pass = Running = Passes[i];
                if (native < 0 || !Merges(first, i))
                    (first, native) = (i, native + 1);
                pass.NativePass = native;
                if (!pass.IsCulled)
                    pass.Run();
            }
            Running = null;
        }

        // Raster passes of one shape merge, unless one samples what another has attached.
        bool Merges(int first, int next)
        {
            Pass pass = Passes[next];
            for (int i = first; i < next; i++)
            {
                Pass earlier = Passes[i];
                if (!pass.IsRaster || !earlier.IsRaster || !SameShape(earlier.Target, pass.Target)
                    || pass.Textures.Contains(earlier.Target) || earlier.Textures.Contains(pass.Target))
                    return false;
            }
            return true;
        }

        static bool SameShape(Resource a, Resource b) =>
            a.Description.width == b.Description.width && a.Description.height == b.Description.height
            && a.Description.msaaSamples == b.Description.msaaSamples;

        static void Require(bool condition, string rule)
        {
            if (!condition)
                throw new InvalidOperationException("A rule of the render graph is broken: " + rule);
        }

        Resource Use(TextureHandle texture)
        {
            Require(texture.IsValid(), "a handle is of this execution");
            return texture.Resource;
        }

        Pass Add<T>(string name, bool isRaster, out T data) where T : class, new()
        {
            Require(open == null && Running == null, "a pass is added after the last one's builder is disposed");
            Require(!string.IsNullOrEmpty(name), "a pass has a name");
            int index = spare.Count - 1;
            while (index >= 0 && !(spare[index] is Pass<T>))
                index--;
            var pass = index >= 0 ? (Pass<T>)spare[index] : new Pass<T> { Graph = this };
            if (index >= 0)
                spare.RemoveAt(index);
            (pass.Name, pass.IsRaster, pass.MayBeCulled, pass.Target, pass.Function) = (name, isRaster, true, null, null);
            pass.Textures.Clear();
            pass.Fetched.Clear();
            Passes.Add(open = pass);
            data = pass.Data;
            return pass;
        }

        public sealed class Resource
        {
            public TextureDesc Description;
            internal RenderGraph Graph;
            internal RenderTexture Imported;
            internal bool IsBackBuffer, IsWritten, IsRead;
            RenderTexture own;

            // One of the graph's own has no pixels, and only tells the resources apart.
            public RenderTexture Texture => Imported ?? (own ??= new RenderTexture(1, 1, 0));

            internal RenderTexture Resolve(TextureHandle handle)
            {
                Require(Graph.Running != null, "a handle becomes a texture only while its pass runs");
                Require(Graph.Running.Textures.Contains(Graph.Use(handle)), "a pass declares each texture that it reads");
                return Texture;
            }
        }

        public abstract class Pass : IRasterRenderGraphBuilder, IUnsafeRenderGraphBuilder
        {
            public readonly List<Resource> Textures = new List<Resource>(), Fetched = new List<Resource>();
            public string Name;
            public Resource Target;
            public AccessFlags TargetAccess;
            public bool IsRaster, IsCulled;
            public int NativePass;
            internal RenderGraph Graph;
            internal bool MayBeCulled;
            internal Delegate Function;

            public void AllowPassCulling(bool value) => MayBeCulled = value;

            public void UseTexture(in TextureHandle input, AccessFlags flags) => Textures.Add(Read(input, flags));

            public void SetInputAttachment(TextureHandle tex, int index, AccessFlags flags)
            {
                Require(index == Fetched.Count && index < 8, "input attachments count from 0 to 7, with no gaps");
                Fetched.Add(Read(tex, flags));
            }

            public void SetRenderAttachment(TextureHandle tex, int index, AccessFlags flags)
            {
                Require(index == 0 && Target == null && (flags & AccessFlags.Write) != 0, "the first render attachment is written, at index 0");
                (Target, TargetAccess) = (Fresh(tex), flags);
            }

            void IRasterRenderGraphBuilder.SetRenderFunc<T>(BaseRenderFunc<T, RasterGraphContext> renderFunc) => Function = renderFunc;

            void IUnsafeRenderGraphBuilder.SetRenderFunc<T>(BaseRenderFunc<T, UnsafeGraphContext> renderFunc) => Function = renderFunc;

            public void Dispose()
            {
                Graph.open = null;
                Require(Function != null, "a pass has a render function");
                foreach (Resource input in Fetched)
                    Require(Target != null && SameShape(input, Target), "an input attachment has its target's size and samples");
                if (Target != null)
                    Target.IsWritten = true;
            }

            internal abstract void Run();

            Resource Read(TextureHandle texture, AccessFlags flags)
            {
                Resource resource = Fresh(texture);
                Require(flags == AccessFlags.Read, "an input is only read");
                Require(!resource.IsBackBuffer, "the back buffer is not read");
                Require(resource.IsWritten, "a texture is written before it is read");
                return resource;
            }

            Resource Fresh(TextureHandle texture)
            {
                Resource resource = Graph.Use(texture);
                Require(Graph.open == this, "a builder is not used after it is disposed");
                Require(resource != Target && !Textures.Contains(resource) && !Fetched.Contains(resource), "a pass declares a texture once");
                return resource;
            }
        }

        sealed class Pass<T> : Pass where T : class, new()
        {
            public readonly T Data = new T();

            internal override void Run()
            {
                if (IsRaster)
                    ((BaseRenderFunc<T, RasterGraphContext>)Function)(Data, new RasterGraphContext { cmd = Graph.raster });
                else
                    ((BaseRenderFunc<T, UnsafeGraphContext>)Function)(Data, Graph.unsafeContext);
            }
        }
    }
}
#endif
