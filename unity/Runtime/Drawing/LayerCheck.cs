using System;
using Lookback.Native;
using UnityEngine;
using UnityEngine.Rendering;

namespace Lookback
{
    // The library refuses all of an overlay for one bad layer. This finds that layer, so that the rest are drawn.
    static class LayerCheck
    {
        static readonly LayerPacker s_Packer = new();
        static IntPtr s_Trial;

        // Whether its picture can be had. An image has said why not.
        public static bool HasPicture(Layer layer)
        {
            if (layer.Shape == LayerShape.Redaction)
                return true;
            if (layer.Texture == null)
                return layer.Image?.Error == null || Refuse(layer, layer.Image.Error);
            if (layer.Texture.dimension != TextureDimension.Tex2D)
                return Refuse(layer, "Its texture is not 2D.");
            return layer.Texture.width > 0 && (layer.Texture is not RenderTexture target || target.IsCreated());
        }

        // Tries it alone, and keeps its Error up to date.
        public static bool Passes(Layer layer)
        {
            if (s_Trial == IntPtr.Zero && Library.lookback_overlay_create(out s_Trial) == Result.Ok)
                Lifetime.PlayEnding.Add(Release);
            s_Packer.Clear();
            s_Packer.Add(layer, layer.Texture != null ? 1u : 0);
            if (s_Packer.Set(s_Trial) != Result.Ok)
                return layer.Error == null && Refuse(layer, Library.ErrorMessage.Replace("Layer 0 cannot be drawn. ", "", StringComparison.Ordinal));
            layer.Error = null;
            return true;
        }

        static bool Refuse(Layer layer, string reason)
        {
            if (layer.Error == null)
                Messages.Warn(layer.Shape == LayerShape.Redaction ? $"A redaction hides the whole frame instead. {reason}" : $"A layer is left out. {reason}");
            layer.Error = reason;
            return false;
        }

        static void Release()
        {
            Lifetime.PlayEnding.Remove(Release);
            Library.lookback_overlay_release(s_Trial);
            s_Trial = IntPtr.Zero;
        }
    }
}
