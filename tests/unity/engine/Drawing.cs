// Checked against UnityCsReference, branches 2022.3 and 6000.0: Shader.bindings.cs, GraphicsShaders.cs,
// RenderingCommandBuffer.cs, GraphicsEnums.cs, Texture.cs, RenderPipelineManager.cs and ScriptableRenderContext.cs.
// No shader runs here. Members after "For tests" are the stand-in's own.
using System;
using System.Collections.Generic;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum FilterMode { Point = 0, Bilinear = 1 }

    public enum CubemapFace { Unknown = -1 }

    public enum MeshTopology { Triangles = 0 }

    [Flags]
    public enum RenderTextureMemoryless { None = 0, Color = 1, Depth = 2, MSAA = 4 }

    public partial struct RenderTextureDescriptor
    {
        public int width { get; set; }
        public int height { get; set; }
        public int msaaSamples { get; set; }
        public int depthBufferBits { get; set; }
        public bool bindMS { get; set; }
    }

    public partial class RenderTexture
    {
        public bool sRGB => GraphicsFormatUtility.IsSRGBFormat(graphicsFormat);

        public RenderTextureDescriptor descriptor => new RenderTextureDescriptor { width = width, height = height, msaaSamples = 1 };
    }

    public sealed partial class Texture2D
    {
        public void ReadPixels(Rect source, int destX, int destY) => Surface.Fill(BackBuffer.Read(RenderTexture.active.Surface));

        public Color GetPixel(int x, int y)
        {
            ArraySegment<byte> pixel = new ArraySegment<byte>(Use(Surface).Picture.Pixels, 4 * (y * width + x), 4);
            return new Color(pixel[0] / 255f, pixel[1] / 255f, pixel[2] / 255f, pixel[3] / 255f);
        }
    }

    public partial class Graphics
    {
        public static RenderBuffer activeColorBuffer =>
            new RenderBuffer { Pointer = (RenderTexture.active?.Surface ?? BackBuffer.Surface).RenderBuffer };
    }

    public sealed partial class Shader : Object
    {
        static readonly List<string> s_Properties = new List<string> { null };

        public bool isSupported => Use(Passes).Length > 0;

        public static Shader Find(string name) => Known.TryGetValue(Engine.OnMainThread(name), out Shader shader) ? shader : null;

        public static int PropertyToID(string name)
        {
            if (!s_Properties.Contains(name))
                s_Properties.Add(name);
            return s_Properties.IndexOf(name);
        }

        public static void SetGlobalVectorArray(int nameID, Vector4[] values)
        {
            Globals.SetVectorArray(Engine.OnMainThread(nameID), values);
            Uploads++;
        }

        public static Vector4[] GetGlobalVectorArray(string name) => Globals.GetVectorArray(name);

        // ---- For tests ----

        public Shader(params string[] passes) => Passes = passes;

        public static Dictionary<string, Shader> Known { get; } = new Dictionary<string, Shader>();
        public static MaterialPropertyBlock Globals { get; } = new MaterialPropertyBlock();
        public static int Uploads { get; private set; }

        public string[] Passes { get; }
    }

    public partial class Material : Object
    {
        public Material(Shader shader) => this.shader = shader ?? throw new ArgumentNullException(nameof(shader));

        public Shader shader { get; }

        public int FindPass(string passName) => Array.IndexOf(Use(shader).Passes, passName);
    }

    public sealed partial class MaterialPropertyBlock
    {
        readonly Dictionary<int, Vector4> _vectors = new Dictionary<int, Vector4>();
        readonly Dictionary<int, Texture> _textures = new Dictionary<int, Texture>();
        readonly Dictionary<int, Vector4[]> _arrays = new Dictionary<int, Vector4[]>(), _storage = new Dictionary<int, Vector4[]>();

        public void Clear()
        {
            _vectors.Clear();
            _textures.Clear();
            _arrays.Clear();
        }

        public void SetVector(int nameID, Vector4 value) => _vectors[nameID] = value;

        public void SetTexture(int nameID, Texture value) => _textures[nameID] = value ?? throw new ArgumentNullException(nameof(value));

        // An array keeps the length that it first had.
        public void SetVectorArray(int nameID, Vector4[] values)
        {
            if (!_storage.ContainsKey(nameID))
                _storage[nameID] = new Vector4[values.Length];
            values.CopyTo(_arrays[nameID] = _storage[nameID], 0);
        }

        public Vector4 GetVector(string name) => _vectors.GetValueOrDefault(Shader.PropertyToID(name));

        public Texture GetTexture(string name) => _textures.GetValueOrDefault(Shader.PropertyToID(name));

        public Vector4[] GetVectorArray(string name) => (Vector4[])_arrays.GetValueOrDefault(Shader.PropertyToID(name))?.Clone();
    }
}

namespace UnityEngine.Rendering
{
    public enum BuiltinRenderTextureType { CameraTarget = 2 }

    public partial struct RenderTargetIdentifier
    {
        public RenderTargetIdentifier(Texture tex) : this() => Texture = tex;

        public RenderTargetIdentifier(BuiltinRenderTextureType type) : this() { }

        public RenderTargetIdentifier(int nameID) : this() => Temporary = nameID;
    }

    public partial struct ScriptableRenderContext
    {
        public void ExecuteCommandBuffer(CommandBuffer commandBuffer) => commandBuffer.Execute();
    }

    public static partial class RenderPipelineManager
    {
        public static event Action<ScriptableRenderContext, Camera> endCameraRendering;

        // ---- For tests ----

        public static void RaiseEndCamera(Camera camera) => endCameraRendering?.Invoke(default, camera);
    }

    public partial class CommandBuffer
    {
        readonly Dictionary<int, RenderTexture> _temporaries = new Dictionary<int, RenderTexture>(), _pool = new Dictionary<int, RenderTexture>();

        public void SetRenderTarget(RenderTargetIdentifier rt) => Add(new Command
        {
            Run = c =>
            {
                RenderTexture.active = (RenderTexture)c.Target;
                Host.unity_host_set_render_target((c.Target?.Use(c.Target.Surface) ?? BackBuffer.Surface).HostTexture);
            },
            Target = rt.Texture,
        });

        // The rest are for shaders, and take effect as they are recorded.

        public void SetRenderTarget(RenderTargetIdentifier rt, int mipLevel, CubemapFace cubemapFace, int depthSlice) => Target = Resolve(rt);

        public void GetTemporaryRT(int nameID, RenderTextureDescriptor desc, FilterMode filter)
        {
            if (!_pool.TryGetValue(nameID, out RenderTexture texture) || texture.width != desc.width || texture.height != desc.height)
                _pool[nameID] = texture = new RenderTexture(desc.width, desc.height, 0);
            _temporaries.Add(nameID, texture);
        }

        public void ReleaseTemporaryRT(int nameID) => Engine.Require(_temporaries.Remove(nameID), "That temporary texture is not held");

        public void SetGlobalTexture(int nameID, RenderTargetIdentifier value) => Shader.Globals.SetTexture(nameID, Resolve(value));

        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology, int vertexCount,
                                   int instanceCount, MaterialPropertyBlock properties)
        {
            Engine.Require(vertexCount == 3 && instanceCount == 1, "The fake draws only one triangle");
            string pass = material.shader.Passes[shaderPass];
            Drawing?.Invoke(this, pass, properties);
        }

        // ---- For tests ----

        public static Action<CommandBuffer, string, MaterialPropertyBlock> Drawing { get; set; }

        public Texture Target { get; private set; }

        public int TemporaryCount => _temporaries.Count;

        Texture Resolve(RenderTargetIdentifier id) => id.Temporary != 0 ? _temporaries[id.Temporary] : id.Texture;
    }
}
