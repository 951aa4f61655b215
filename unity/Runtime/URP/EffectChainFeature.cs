using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Lookback.URP
{
    /// <summary>When an <see cref="EffectChainFeature"/> runs.</summary>
    public enum EffectStage
    {
        /// <summary>For each camera, before its transparent objects.</summary>
        BeforeTransparents = RenderPassEvent.BeforeRenderingTransparents,
        /// <summary>Once for a stack of cameras, before the last one's post-processing.</summary>
        BeforePostProcessing = RenderPassEvent.BeforeRenderingPostProcessing,
        /// <summary>Once for a stack of cameras, after the last one's post-processing.</summary>
        AfterPostProcessing = RenderPassEvent.AfterRenderingPostProcessing,
    }

    /// <summary>
    /// Runs a chain of full-screen effects on the camera's colour. With the render graph, passes that read only their own
    /// pixel fetch it from the framebuffer, so that a tile-based GPU keeps the images between them on the chip.
    /// </summary>
    public sealed class EffectChainFeature : ScriptableRendererFeature
    {
        // Serialised, so that builds include it.
        [SerializeField, HideInInspector] Shader _shader;

        EffectChainPass _pass;

        /// <summary>When it runs.</summary>
        public EffectStage Stage = EffectStage.BeforePostProcessing;

        /// <summary>Whether the Scene view shows it too.</summary>
        public bool InSceneView = true;

        /// <summary>They run in order, and may change from frame to frame. With none, the feature does nothing.</summary>
        public List<EffectPass> Passes = new();

        /// <summary>Why the chain was refused when a camera last came to it, or null.</summary>
        public string Error { get; private set; }

        /// <inheritdoc/>
        public override void Create()
        {
            _pass ??= new EffectChainPass();
            if (_shader == null)
                _shader = Shader.Find("Hidden/Lookback/Effects");
        }

        /// <inheritdoc/>
        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
            CameraType type = renderingData.cameraData.cameraType;
            bool shown = type is CameraType.Game or CameraType.VR || (type == CameraType.SceneView && InSceneView);
            if (!shown || (Stage != EffectStage.BeforeTransparents && !renderingData.cameraData.resolveFinalTarget))
                return;

            string reported = Error;
            Error = Passes.Count == 0 ? null
                : _shader == null ? "Its shader is not in the build: add the feature to a renderer in the Editor."
                : _pass.Plan.Read(Passes);
            if (Error != null && Error != reported)
                Messages.Error($"The effect chain \"{name}\" does not run. {Error}");
            if (Passes.Count == 0 || Error != null)
                return;

            if (_pass.BuiltIn == null)
                _pass.BuiltIn = CoreUtils.CreateEngineMaterial(_shader);
            _pass.renderPassEvent = (RenderPassEvent)Stage;
            renderer.EnqueuePass(_pass);
        }

        /// <inheritdoc/>
        protected override void Dispose(bool disposing)
        {
            if (_pass != null)
            {
                CoreUtils.Destroy(_pass.BuiltIn);
                _pass.BuiltIn = null;
            }
            base.Dispose(disposing);
        }
    }
}
