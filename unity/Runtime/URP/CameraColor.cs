using UnityEngine.Rendering;
#if LOOKBACK_URP_GRAPH
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;
#endif

namespace Lookback.URP
{
    // Both features read the camera's colour, which they cannot while URP draws straight to the screen.
    // As a texture, its first row is the bottom on every graphics API.
    static class CameraColor
    {
        static bool s_Warned;

        public static bool IsTexture(RTHandle color) => (color != null && color.rt != null) || Refuse();

#if LOOKBACK_URP_GRAPH
        public static bool IsTexture(ContextContainer frameData, out TextureHandle color)
        {
            UniversalResourceData resources = frameData.Get<UniversalResourceData>();
            color = resources.activeColorTexture;
            return (!resources.isActiveTargetBackBuffer && color.IsValid()) || Refuse();
        }
#endif

        static bool Refuse()
        {
            if (!s_Warned)
                Messages.Warn("URP draws straight to the screen, which cannot be read. Set the renderer's Intermediate Texture to Always.");
            s_Warned = true;
            return false;
        }
    }
}
