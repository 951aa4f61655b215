using System;
using System.Runtime.InteropServices;

namespace Lookback.Native
{
    [Flags, CName("lookback_layer_flags")]
    enum LayerFlags : uint
    {
        Nearest = 1 << 0,
        MapToScreen = 1 << 1,
        Lit = 1 << 2,
    }

    [CName("lookback_pixels")]
    unsafe struct ImagePixels
    {
        public uint StructSize;
        public TextureFlags Flags;
        public void* Rgba;
        public uint Width, Height, Pitch, Reserved;
    }

    [CName("lookback_vertex")]
    unsafe struct PackedVertex
    {
        public float X, Y, U, V;
        public fixed float Color[4];
        public fixed float Normal[3];
    }

    [CName("lookback_layer")]
    unsafe struct PackedLayer
    {
        public uint StructSize;
        public LayerFlags Flags;
        public LayerShape Shape;
        public LayerDestination Destination;
        public LayerUnit Unit;
        public float X, Y, Width, Height;
        public fixed float Anchor[2];
        public fixed float Pivot[2];
        public float Rotation;
        public fixed float Color[4];
        public float Fade;
        public uint Texture;
        public IntPtr Image, Text, Font;
        public float TextSize;
        public fixed float Crop[4];
        public uint Sides;
        public IntPtr Vertices;
        public uint VertexCount;
        public float Ambient, Bevel;
        public uint Reserved;
        public IntPtr NormalMap;
    }

    [CName("lookback_light")]
    unsafe struct PackedLight
    {
        public uint StructSize;
        public fixed float Direction[3];
        public fixed float Color[3];
        public float Intensity;
    }

    // <lookback/overlay.h>.
    static unsafe partial class Library
    {
        [CName("LOOKBACK_MAX_LAYERS")] public const int MaxLayers = 1024;
        [CName("LOOKBACK_MAX_TRIANGLES")] public const int MaxTriangles = 16384;
        [CName("LOOKBACK_MAX_LIGHTS")] public const int MaxLights = 4;

        [DllImport(Name)]
        public static extern Result lookback_image_load(byte* path, out IntPtr image);

        [DllImport(Name)]
        public static extern Result lookback_image_decode(byte* bytes, UIntPtr size, out IntPtr image);

        [DllImport(Name)]
        public static extern Result lookback_image_create(in ImagePixels pixels, out IntPtr image);

        [DllImport(Name)]
        public static extern Result lookback_image_from_text(byte* text, IntPtr font, float textSize, out IntPtr image);

        [DllImport(Name)]
        public static extern uint lookback_image_width(IntPtr image);

        [DllImport(Name)]
        public static extern uint lookback_image_height(IntPtr image);

        [DllImport(Name)]
        public static extern void lookback_image_release(IntPtr image);

        [DllImport(Name)]
        public static extern Result lookback_font_load(byte* path, out IntPtr font);

        [DllImport(Name)]
        public static extern Result lookback_font_decode(byte* bytes, UIntPtr size, out IntPtr font);

        [DllImport(Name)]
        public static extern void lookback_font_release(IntPtr font);

        [DllImport(Name)]
        public static extern Result lookback_overlay_create(out IntPtr overlay);

        [DllImport(Name)]
        public static extern void lookback_overlay_release(IntPtr overlay);

        [DllImport(Name)]
        public static extern Result lookback_overlay_set(IntPtr overlay, PackedLayer* layers, uint count);

        [DllImport(Name)]
        public static extern Result lookback_overlay_add_light(IntPtr overlay, in PackedLight light, out uint id);

        [DllImport(Name)]
        public static extern Result lookback_overlay_remove_light(IntPtr overlay, uint id);

        [DllImport(Name)]
        public static extern Result lookback_overlay_set_light(IntPtr overlay, uint id, in PackedLight light);

        [DllImport(Name)]
        public static extern Result lookback_overlay_update_lights(IntPtr overlay, ulong frame, uint force);
    }
}
