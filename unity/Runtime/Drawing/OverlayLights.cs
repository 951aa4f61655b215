using System;
using Lookback.Native;

namespace Lookback
{
    // Keeps one of the library's overlays lit as an Overlay says.
    sealed unsafe class OverlayLights
    {
        readonly uint[] _ids = new uint[Library.MaxLights];
        int _count;

        public void Update(IntPtr native, Overlay overlay)
        {
            Span<OverlayLight> lights = stackalloc OverlayLight[Library.MaxLights];
            int wanted = Math.Min(overlay?.Lights.Count ?? 0, lights.Length);
            for (int i = 0; i < wanted; i++)
                lights[i] = overlay.Lights[i];
            if (wanted == 0)
                wanted = DistantLight.CopyPublished(lights);
            if (wanted == 0 && _count == 0)
                return;

            var dark = new PackedLight { StructSize = (uint)sizeof(PackedLight) };
            while (_count > wanted)
                Library.lookback_overlay_remove_light(native, _ids[--_count]);
            while (_count < wanted && Library.lookback_overlay_add_light(native, dark, out _ids[_count]) == Result.Ok)
                _count++;
            for (int i = 0; i < _count; i++)
            {
                // One that is not finite is refused, and goes dark.
                if (Library.lookback_overlay_set_light(native, _ids[i], Pack(lights[i])) != Result.Ok)
                    Library.lookback_overlay_set_light(native, _ids[i], dark);
            }
            Library.lookback_overlay_update_lights(native, 0, 1);
        }

        static PackedLight Pack(OverlayLight light)
        {
            var packed = new PackedLight { StructSize = (uint)sizeof(PackedLight) };
            (packed.Direction[0], packed.Direction[1], packed.Direction[2]) = (light.Direction.x, light.Direction.y, light.Direction.z);
            (packed.Color[0], packed.Color[1], packed.Color[2]) = (light.Color.r, light.Color.g, light.Color.b);
            // To the library, black is sunlight.
            packed.Intensity = light.Color.r != 0 || light.Color.g != 0 || light.Color.b != 0 ? 1 : 0;
            return packed;
        }
    }
}
