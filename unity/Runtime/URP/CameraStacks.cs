using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering.Universal;

// Redactions need it even in a game that uses nothing else of this assembly.
[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]

namespace Lookback.URP
{
    static class CameraStacks
    {
        // The cameras that draw over this one, or null. Asking a camera that can have none logs a warning.
        public static List<Camera> Over(Camera camera) =>
            camera.TryGetComponent(out UniversalAdditionalCameraData data) && data.renderType == CameraRenderType.Base
            && data.scriptableRenderer?.SupportsCameraStackingType(CameraRenderType.Base) == true ? data.cameraStack : null;

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Register() => RedactionFinder.StackOver = Over;
    }
}
