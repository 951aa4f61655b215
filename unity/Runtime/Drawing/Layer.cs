using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lookback
{
    /// <summary>
    /// One thing that an <see cref="Overlay"/> draws. Positions run right and down, and colours are sRGB.
    /// Change it on the main thread; the next frame shows the change.
    /// </summary>
    [Serializable]
    public sealed class Layer
    {
        [NonSerialized] bool _hadPicture;

        /// <summary>Whether it is left out for now.</summary>
        public bool Hidden;

        /// <summary>The screen, the clip, or by default both.</summary>
        public LayerDestination Destination;

        /// <summary>What it fills its box with.</summary>
        public LayerShape Shape;

        /// <summary>What <see cref="Position"/>, <see cref="Size"/> and <see cref="Bevel"/> count.</summary>
        [Header("Box")]
        public LayerUnit Unit;

        /// <summary>From the <see cref="Anchor"/> to the <see cref="Pivot"/>.</summary>
        [Tooltip("From the anchor to the pivot, right and down.")]
        public Vector2 Position;

        /// <summary>Leave one side zero to keep the picture's aspect, or both for the picture's size in pixels.</summary>
        [Tooltip("One zero keeps the picture's aspect; two give the picture's own size.")]
        public Vector2 Size;

        /// <summary>A point of the screen, the clip or the frame, from (0, 0) at the top left to (1, 1).</summary>
        [Tooltip("(0, 0) is the top left of the screen, and (1, 1) the bottom right.")]
        public Vector2 Anchor;

        /// <summary>A point of the box, from (0, 0) at its top left to (1, 1).</summary>
        [Tooltip("(0, 0) is the top left of the box, and (1, 1) the bottom right.")]
        public Vector2 Pivot;

        /// <summary>Clockwise about the pivot, in degrees.</summary>
        public float Rotation;

        /// <summary>Multiplies the picture. A redaction ignores its alpha.</summary>
        [Header("Picture")]
        public Color Color = Color.white;

        /// <summary>
        /// A 2D texture to show. It takes the place of <see cref="Image"/> and <see cref="Text"/>. The screen and the
        /// clip can each show four different ones, and frames that are read back show none.
        /// </summary>
        public Texture Texture;

        /// <summary>Whether the <see cref="Texture"/>'s colours are already multiplied by its alpha.</summary>
        public bool Premultiplied;

        /// <summary>Whether to ignore the <see cref="Texture"/>'s alpha, as for most cameras' targets.</summary>
        public bool Opaque;

        /// <summary>An image to show. It takes the place of <see cref="Text"/>.</summary>
        public OverlayImage Image { get; set; }

        /// <summary>Lines to show, cut after 1,000 bytes of UTF-8.</summary>
        [TextArea]
        public string Text;

        /// <summary>The text's font. Characters that it lacks come from the built-in one, which has Latin-1.</summary>
        public OverlayFont Font { get; set; }

        /// <summary>The text's em, in pixels, up to 512.</summary>
        public float TextSize = 24;

        /// <summary>The part of the picture to show, in shares from its top left.</summary>
        public Rect Crop = new Rect(0, 0, 1, 1);

        /// <summary>Whether to show the picture unfiltered, for pixel art.</summary>
        public bool Nearest;

        /// <summary>Whether the picture is stretched over the frame, with the shape as a window onto it.</summary>
        public bool MapToScreen;

        /// <summary>Of a polygon: 3 to 256.</summary>
        [Header("Shape"), Range(3, 256)]
        public int Sides = 32;

        /// <summary>Three for each triangle of <see cref="LayerShape.Triangles"/>.</summary>
        public List<LayerVertex> Vertices = new();

        /// <summary>Whether the overlay's lights shade it.</summary>
        [Header("Light")]
        public bool Lit;

        /// <summary>The light that a lit layer gets from every side.</summary>
        [Min(0)]
        public float Ambient = 0.25f;

        /// <summary>The width of a rim that slopes outwards, on a lit rectangle or polygon.</summary>
        [Min(0)]
        public float Bevel;

        /// <summary>A lit layer's normals: red is right, green is up, and blue is towards the viewer.</summary>
        public OverlayImage NormalMap { get; set; }

        /// <summary>Why it was left out of the latest draw or capture, or null.</summary>
        public string Error { get; internal set; }

        /// <summary>Makes a layer that blacks out a part of the clip.</summary>
        /// <param name="area">From the top left of the frame.</param>
        /// <param name="unit">What <paramref name="area"/> counts.</param>
        public static Layer Redaction(Rect area, LayerUnit unit = LayerUnit.Shares) => new Layer
        {
            Shape = LayerShape.Redaction,
            Destination = LayerDestination.Clip,
            Unit = unit,
            Position = new Vector2(area.x, area.y),
            Size = new Vector2(area.width, area.height),
            Color = Color.black,
        };

        // A layer whose picture has gone is left out, rather than drawn as a plain box. The inspector leaves empty text
        // and a stand-in for null where a script leaves null, so only a picture that has been seen can be missed.
        internal bool HasLostPicture()
        {
            bool hasPicture = Texture != null || Image != null || !string.IsNullOrEmpty(Text);
            _hadPicture |= hasPicture;
            return _hadPicture && !hasPicture && (Texture is not null || Text is not null);
        }
    }
}
