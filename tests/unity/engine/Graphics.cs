// Checked against UnityCsReference, branches 2022.3 and 6000.0: RenderingCommandBuffer.cs, Graphics.cs,
// GraphicsEnums.cs, GraphicsSettings.bindings.cs, Camera.bindings.cs and ScreenCapture.bindings.cs.
using System;
using System.Collections.Generic;
using UnityEngine.Fake;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public sealed partial class Camera : Behaviour
    {
        // The first enabled one stands for the one with the tag.
        public static Camera main => Engine.FirstEnabled<Camera>();
    }

    public partial class Graphics
    {
        public static void ExecuteCommandBuffer(CommandBuffer buffer) => Engine.OnMainThread(buffer).Execute();

        // Null is the screen.
        public static void Blit(Texture source, RenderTexture dest)
        {
            RenderTexture.active = dest;
            if (dest is null)
                Engine.Screen.CopyFrom(source.Use(source.Surface).Picture);
            else
                dest.Use(dest.Surface).Blit(source.Use(source.Surface));
        }
    }

    public static partial class ScreenCapture
    {
        public static void CaptureScreenshotIntoRenderTexture(RenderTexture renderTexture)
        {
            Engine.Require(Engine.IsEndOfFrame, "The screen is complete only at the end of a frame");
            renderTexture.Use(renderTexture.Surface).Fill(BackBuffer.Shown, SystemInfo.graphicsUVStartsAtTop);
        }
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType
    {
        Direct3D11 = 2, Null = 4, OpenGLES3 = 11, Metal = 16, OpenGLCore = 17, Direct3D12 = 18, Vulkan = 21,
    }

    public abstract partial class RenderPipelineAsset : ScriptableObject { }

    public sealed partial class GraphicsSettings : Object
    {
        public static RenderPipelineAsset currentRenderPipeline => Engine.OnMainThread(Engine.Pipeline);
    }

    public partial struct RenderTargetIdentifier
    {
        internal Texture Texture;
        internal int Temporary;

        public static implicit operator RenderTargetIdentifier(Texture tex) => new RenderTargetIdentifier { Texture = tex };
    }

    public partial class CommandBuffer : IDisposable
    {
        List<Command> _commands = new List<Command>();

        public string name { get; set; }

        public void Clear() => _commands.Clear();

        public void Release() => Dispose();

        public void Dispose() => _commands = null;

        public void Blit(Texture source, RenderTargetIdentifier dest) => Add(new Command
        {
            Run = c => Graphics.Blit(c.Source, (RenderTexture)c.Target),
            Source = source,
            Target = dest.Texture,
        });

        public void IssuePluginEventAndData(IntPtr callback, int eventID, IntPtr data) => Add(new Command
        {
            Run = c => Host.unity_host_issue_event(c.Callback, c.Id, c.Data),
            Callback = callback != IntPtr.Zero ? callback : throw new ArgumentException("Null callback specified."),
            Id = eventID,
            Data = data,
        });

        internal void Add(in Command command) => Engine.OnMainThread(_commands).Add(command);

        internal void Execute()
        {
            foreach (Command command in _commands)
                command.Run(command);
        }

        // Its lambda captures nothing, so that recording a command allocates nothing.
        internal partial struct Command
        {
            public Action<Command> Run;
            public Texture Source, Target;
            public IntPtr Callback, Data;
            public int Id;
        }
    }
}
