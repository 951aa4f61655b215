using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lookback.URP
{
    /// <summary>What an <see cref="EffectPass"/> does.</summary>
    public enum EffectKind
    {
        /// <summary>Blends the pass's colour into slot 0.</summary>
        Tint = 0,
        /// <summary>Takes slot 1 within the region, and slot 0 elsewhere.</summary>
        Merge = 1,
        /// <summary>Applies the pass's matrix and offset to slot 0.</summary>
        ColorMatrix = 2,
        /// <summary>Draws the pass's material.</summary>
        Material = 3,
    }

    /// <summary>An image that a pass reads.</summary>
    [Serializable]
    public struct EffectInput
    {
        /// <summary>Makes one.</summary>
        /// <param name="slot">See <see cref="Slot"/>.</param>
        /// <param name="image">See <see cref="Image"/>.</param>
        public EffectInput(int slot, int image) => (Slot, Image) = (slot, image);

        /// <summary>From 0 to 7, and used once in a pass.</summary>
        public int Slot;

        /// <summary>1 is the camera's colour, and 2 to 32 are what earlier passes wrote.</summary>
        [Tooltip("1 is the camera's colour; 2 to 32 are what earlier passes wrote.")]
        public int Image;
    }

    /// <summary>
    /// One full-screen pass of an <see cref="EffectChainFeature"/>. Effects work on the numbers that a shader reads, which
    /// in a linear project are linear light.
    /// </summary>
    // The inspector fills a new element of a list with zeros, so zero is each default.
    [Serializable]
    public sealed class EffectPass
    {
        /// <summary>Optional, for errors and the frame debugger.</summary>
        public string Name;

        /// <summary>What it does.</summary>
        public EffectKind Kind;

        /// <summary>What it reads.</summary>
        public List<EffectInput> Inputs = new();

        /// <summary>The image that it replaces: 1 is the camera's colour. It cannot be one of the inputs.</summary>
        [Tooltip("1 is the camera's colour; 2 to 32 are for later passes to read.")]
        public int Output;

        /// <summary>How many times the output's sides are halved from the camera's, up to 8. Not for image 1.</summary>
        [Range(0, EffectPlan.MaxHalvings)]
        public int Halvings;

        /// <summary>Where a built-in effect applies, in shares from the top left. All zero is everywhere.</summary>
        [Header("Built-in effects"), Tooltip("In shares from the top left. All zero is everywhere.")]
        public Rect Region;

        /// <summary>From 0 to 1, at which a built-in effect gives slot 0.</summary>
        [Range(0, 1)]
        public float Fade;

        /// <summary>A tint's colour, in sRGB. Its alpha is how much of it to blend in.</summary>
        public Color Color;

        /// <summary>A row of weights for each of red, green, blue and alpha. With no offset, all zero is the identity.</summary>
        public Matrix4x4 Matrix;

        /// <summary>Added after the <see cref="Matrix"/>.</summary>
        public Vector4 Offset;

        /// <summary>For <see cref="EffectKind.Material"/>: see Effect.hlsl. Any other gets slot 0 as _BlitTexture.</summary>
        [Header("Your own effect")]
        public Material Material;

        /// <summary>Whether it reads other pixels than its own, so that its inputs must be textures.</summary>
        public bool ReadsNeighbors;
    }
}
