using System;
using UnityEngine;

namespace Lookback
{
    /// <summary>What a <see cref="Layer"/> fills its box with.</summary>
    [CName("lookback_shape")]
    public enum LayerShape
    {
        /// <summary>The whole box.</summary>
        Rectangle = 0,
        /// <summary>A regular polygon within the box's ellipse, with a corner at the top.</summary>
        Polygon = 1,
        /// <summary>The layer's <see cref="Layer.Vertices"/>.</summary>
        Triangles = 2,
        /// <summary>An opaque rectangle in the clip, whatever the destination. It has no picture or light.</summary>
        Redaction = 3,
    }

    /// <summary>Where a <see cref="Layer"/> is drawn.</summary>
    [CName("lookback_destination")]
    public enum LayerDestination
    {
        /// <summary>On the screen and in the clip.</summary>
        Both = 0,
        /// <summary>Only on the screen.</summary>
        Screen = 1,
        /// <summary>Only in the clip.</summary>
        Clip = 2,
    }

    /// <summary>What a layer's position and size count. The frame is the game's picture, without a clip's black bars.</summary>
    [CName("lookback_unit")]
    public enum LayerUnit
    {
        /// <summary>Pixels of the screen or of the whole clip, whichever is being drawn.</summary>
        [CName("LOOKBACK_UNIT_PIXELS")] Pixels = 0,
        /// <summary>Pixels of the frame, so that in the clip the layer is scaled with the game.</summary>
        FramePixels = 1,
        /// <summary>Heights of the frame, both ways, so that a square stays square.</summary>
        Heights = 2,
        /// <summary>Shares of the frame's width and of its height.</summary>
        Shares = 3,
    }

    /// <summary>A corner of a layer's triangle.</summary>
    [Serializable]
    public struct LayerVertex
    {
        /// <summary>In the layer's box, from (0, 0) at its top left to (1, 1).</summary>
        public Vector2 Position;

        /// <summary>In the layer's picture, likewise.</summary>
        public Vector2 UV;

        /// <summary>Multiplies the layer's colour. All zero is opaque white.</summary>
        public Color Color;

        /// <summary>x is right, y is down, and z is towards the viewer. Zero faces the viewer.</summary>
        public Vector3 Normal;
    }

    /// <summary>A distant light of one <see cref="Overlay"/>.</summary>
    public struct OverlayLight
    {
        /// <summary>Towards the light, of any length: x is right, y is down, and z is towards the viewer.</summary>
        public Vector3 Direction { get; set; }

        /// <summary>Its colour times its intensity. Alpha is ignored.</summary>
        public Color Color { get; set; }
    }
}
