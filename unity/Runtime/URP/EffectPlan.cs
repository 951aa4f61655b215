using System.Collections.Generic;
using UnityEngine;

namespace Lookback.URP
{
    // Checks a chain as the library's planner does, and works out which pass feeds which. Merging is
    // the render graph's job. Reading a good chain makes no garbage, so it is done for each camera.
    sealed class EffectPlan
    {
        public const int MaxPasses = 32, MaxImages = 32, MaxSlots = 8, MaxHalvings = 8;
        public const int CameraImage = 1;

        // A source is the index of the pass whose intermediate is read, or one of these.
        public const int Unused = -1, CameraColor = -2;

        static readonly string[] s_KindNames = { "tint", "merge", "colour matrix", "material" };

        readonly int[] _writers = new int[MaxImages + 1];
        readonly List<Step> _steps = new();

        public int Count { get; private set; }

        public Step this[int index] => _steps[index];

        // Returns why the chain is refused, or null.
        public string Read(List<EffectPass> passes)
        {
            Count = 0;
            if (passes.Count == 0 || passes.Count > MaxPasses)
                return "An effect chain needs from 1 to 32 passes.";
            System.Array.Fill(_writers, Unused);
            _writers[CameraImage] = CameraColor;

            bool hasResult = false;
            for (int i = 0; i < passes.Count; i++)
            {
                if (i == _steps.Count)
                    _steps.Add(new Step(i));
                Step step = _steps[i];
                step.Pass = passes[i];
                string refusal = step.Pass == null ? $"Pass {i + 1} is null." : ReadOutput(step) ?? ReadInputs(step) ?? ReadEffect(step);
                if (refusal != null)
                    return refusal;
                hasResult |= step.WritesCamera;
                if (!step.WritesCamera)
                    _writers[step.Pass.Output] = i;
            }
            if (!hasResult)
                return "No pass writes image 1, the camera's colour, so the chain would do nothing.";
            Count = passes.Count;
            MarkNeeded();
            return null;
        }

        static string ReadOutput(Step step)
        {
            EffectPass pass = step.Pass;
            if ((uint)pass.Kind >= s_KindNames.Length)
                return $"Pass {step.Index + 1} has an unknown effect.";
            if (pass.Output < 1 || pass.Output > MaxImages)
                return $"There is no image {pass.Output} for {step.Title} to write: images count from 1 to {MaxImages}.";
            if (pass.Halvings < 0 || pass.Halvings > (step.WritesCamera ? 0 : MaxHalvings))
                return $"The output of {step.Title} cannot be halved {pass.Halvings} times: the most is {MaxHalvings}, and none for image 1.";
            return null;
        }

        string ReadInputs(Step step)
        {
            System.Array.Fill(step.Sources, Unused);
            foreach (EffectInput input in step.Pass.Inputs)
            {
                if (input.Image == 0)
                    continue;
                if (input.Slot < 0 || input.Slot >= MaxSlots)
                    return $"There is no slot {input.Slot} for {step.Title}: slots count from 0 to {MaxSlots - 1}.";
                if (input.Image < 0 || input.Image > MaxImages)
                    return $"There is no image {input.Image} for {step.Title} to read: images count from 1 to {MaxImages}.";
                if (step.Sources[input.Slot] != Unused)
                    return $"Slot {input.Slot} of {step.Title} is used twice; give each input a slot of its own.";
                if (input.Image == step.Pass.Output)
                    return $"Image {input.Image} is both an input and the target of {step.Title}; write to another image.";
                if (_writers[input.Image] == Unused)
                    return $"Image {input.Image} is read by {step.Title} before any pass writes it.";
                step.Sources[input.Slot] = _writers[input.Image];
            }
            return null;
        }

        static string ReadEffect(Step step)
        {
            EffectPass pass = step.Pass;
            if (pass.Kind == EffectKind.Material)
                return pass.Material == null ? $"Give {step.Title} a material." : null;
            if (pass.Material != null)
                return $"To give {step.Title} a material, set its kind to Material.";

            bool merges = pass.Kind == EffectKind.Merge;
            for (int slot = 0; slot < MaxSlots; slot++)
            {
                if (step.Sources[slot] != Unused != (slot == 0 || (slot == 1 && merges)))
                    return $"Give {step.Title} {(merges ? "inputs in slots 0 and 1" : "an input in slot 0")}, and no other.";
            }
            if (!(pass.Fade >= 0 && pass.Fade <= 1))
                return $"The fade of {step.Title} is {pass.Fade}; it is from 0 to 1.";
            return EffectValues.Pack(pass, step.Values) ? null : $"The region, colour or matrix of {step.Title} is not finite.";
        }

        // Leaves out the passes that do not lead to the camera's final colour.
        void MarkNeeded()
        {
            uint read = 0;
            bool cameraIsRead = true;
            for (int i = Count - 1; i >= 0; i--)
            {
                Step step = _steps[i];
                step.IsNeeded = step.WritesCamera ? cameraIsRead : (read >> i & 1) != 0;
                if (!step.IsNeeded)
                    continue;
                cameraIsRead &= !step.WritesCamera;
                foreach (int source in step.Sources)
                {
                    cameraIsRead |= source == CameraColor;
                    read |= source >= 0 ? 1u << source : 0;
                }
            }
        }

        public sealed class Step
        {
            public readonly int Index;
            public readonly int[] Sources = new int[MaxSlots];
            public readonly Vector4[] Values = new Vector4[EffectValues.Count];
            public EffectPass Pass;
            public bool IsNeeded;

            public Step(int index) => Index = index;

            public bool WritesCamera => Pass.Output == CameraImage;

            public string Name => string.IsNullOrEmpty(Pass.Name) ? s_KindNames[(int)Pass.Kind] : Pass.Name;

            public string Title => $"pass {Index + 1} ({Name})";
        }
    }
}
