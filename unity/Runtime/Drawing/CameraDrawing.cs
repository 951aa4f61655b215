using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    /// <summary>Runs commands each time that the camera on its object has rendered, in any render pipeline.</summary>
    [RequireComponent(typeof(Camera))]
    public abstract class CameraDrawing : MonoBehaviour
    {
        private protected CameraDrawing()
        {
        }

        // `target` is the camera's, or null for the screen. Returns whether there is anything to run.
        private protected abstract bool Record(CommandBuffer commands, RenderTexture target);

        private protected void OnEnable() => RenderPipelineManager.endCameraRendering += AfterCamera;

        private protected void OnDisable() => RenderPipelineManager.endCameraRendering -= AfterCamera;

        // Only the built-in pipeline calls this. The camera may be drawing into a texture of Unity's, for HDR or effects.
        private protected void OnPostRender() => Run(RenderTexture.active);

        void AfterCamera(ScriptableRenderContext context, Camera camera)
        {
            if (camera.gameObject == gameObject)
                Run(camera.targetTexture);
        }

        void Run(RenderTexture target)
        {
            CommandBuffer commands = PluginDevice.BeginCommands();
            if (Record(commands, target))
                DrawingCommands.Execute(commands);
        }
    }
}
