using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lookback
{
    /// <summary>
    /// A light from far away, shining along its transform's forward axis. It lights overlays' lit layers and shaders that
    /// include DistantLight.hlsl, and nothing else. The first four that were enabled count.
    /// </summary>
    [AddComponentMenu("Lookback/Distant Light"), ExecuteAlways]
    public sealed class DistantLight : BaseLight
    {
        /// <summary>How many can shine at once.</summary>
        public const int MaxLights = Native.Library.MaxLights;

        /// <summary>
        /// The global array. Each light is (unit direction towards it in world space, 1) and (colour × intensity, 1).
        /// No light is (0, 0, 1, 0) and zero.
        /// </summary>
        public const string ShaderProperty = "_LookbackDistantLights";

        static readonly List<DistantLight> s_Lights = new();
        static readonly Vector4[] s_Packed = new Vector4[2 * MaxLights];
        static int s_Property, s_PublishedFrame = -1;

        /// <summary>Its colour, which shaders get as it is in either colour space.</summary>
        [ColorUsage(false)]
        public Color Color = new(1, 244 / 255f, 214 / 255f, 1);

        /// <summary>Multiplies its colour. Less than zero counts as zero.</summary>
        [Min(0)]
        public float Intensity = 1;

        // The latest published lights as an overlay sees them, which is as an overlay canvas does: it looks along the
        // world's z axis, with the world's y up.
        internal static int CopyPublished(Span<OverlayLight> lights)
        {
            int count = 0;
            for (; count < MaxLights && s_Packed[2 * count].w > 0; count++)
            {
                Vector4 towards = s_Packed[2 * count], light = s_Packed[2 * count + 1];
                lights[count].Direction = new Vector3(towards.x, -towards.y, -towards.z);
                lights[count].Color = new Color(light.x, light.y, light.z, 1);
            }
            return count;
        }

        /// <inheritdoc/>
        protected override void AddLight()
        {
            if (s_Lights.Count >= MaxLights)
                Messages.Warn($"Only {MaxLights} distant lights shine at once, so \"{name}\" waits for one to be disabled.");
            s_Lights.Add(this);
        }

        /// <inheritdoc/>
        protected override void RemoveLight() => s_Lights.Remove(this);

        /// <inheritdoc/>
        protected override void UpdateLights(bool force)
        {
            if (!force && s_PublishedFrame == Time.frameCount)
                return;
            // A forced update comes early in a frame, and the lights may yet move before it is rendered.
            s_PublishedFrame = force ? -1 : Time.frameCount;

            for (int i = 0; i < MaxLights; i++)
            {
                s_Packed[2 * i] = new Vector4(0, 0, 1, 0);
                s_Packed[2 * i + 1] = default;
                if (i < s_Lights.Count)
                    s_Lights[i].Pack(out s_Packed[2 * i], out s_Packed[2 * i + 1]);
            }
            if (s_Property == 0)
                s_Property = Shader.PropertyToID(ShaderProperty);
            Shader.SetGlobalVectorArray(s_Property, s_Packed);
        }

        void Pack(out Vector4 towards, out Vector4 light)
        {
            Vector3 forward = transform.forward;
            towards = new Vector4(-forward.x, -forward.y, -forward.z, 1);
            float intensity = Intensity > 0 ? Intensity : 0;
            light = new Vector4(Color.r * intensity, Color.g * intensity, Color.b * intensity, 1);
        }
    }
}
