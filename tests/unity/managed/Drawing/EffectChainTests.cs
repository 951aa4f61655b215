using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Lookback.URP;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule.Util;

namespace Lookback.Tests
{
    // No shader runs. Each draw is modelled from the values and inputs that it was given, as BuiltInEffects.hlsl reads them.
    sealed class EffectChainTests : DrawingRig
    {
        static readonly Vector4 s_Scene = new Vector4(0.2f, 0.4f, 0.6f, 0.8f);

        readonly Dictionary<Texture, Func<float, float, Vector4>> _images = new Dictionary<Texture, Func<float, float, Vector4>>();
        readonly List<string> _draws = new List<string>();
        EffectChainFeature _feature;
        TestRenderer _renderer;

        [Test]
        public void EveryPathGivesTheSamePicture()
        {
            foreach ((Action setUp, string reading, int nativePasses) in new (Action, string, int)[]
            {
                (() => { }, "Fetch", 1),
                (() => _renderer.Description.msaaSamples = MSAASamples.MSAA4x, "Texture", 2),
                (() => _renderer.CameraType = CameraType.SceneView, "Texture", 2),
                (() => _renderer.Description.dimension = TextureDimension.Tex2DArray, "Texture", 2),
                (() => _renderer.UsesGraph = false, "Texture", 0),
            })
            {
                Begin(Example());
                setUp();
                Expect(reading, nativePasses);
            }

            Begin(Example(), GraphicsDeviceType.Vulkan);
            _renderer.Description.msaaSamples = MSAASamples.MSAA4x;
            Expect("FetchMS", 1);
            Check.That(_renderer.Graph.Passes.All(pass => pass.Target.Description.msaaSamples == MSAASamples.MSAA4x), "the samples are kept");
            RenderGraphUtils.ShadesSamples = false;
            Expect("Texture", 2);

            void Expect(string reading, int nativePasses)
            {
                Render($"Lookback{reading}", $"Lookback{reading}", $"LookbackMerge{reading}");
                Check.Equal(nativePasses, _renderer.Graph.Passes.Select(pass => pass.NativePass).Distinct().Count(), "the native passes");
                ExpectColor(0.1f, 0.25f, 0.6f, 0.2f, 0.3f, 0.8f);
                ExpectColor(0.9f, 0.25f, 0.2f, 0.4f, 0.6f, 0.8f);
                ExpectColor(0.5f, 0.75f, 0.5f, 0.4f, 0.4f, 0.8f);
            }
        }

        [Test]
        public void ValuesChangeFromFrameToFrameWithNoGarbage()
        {
            EffectPass tint = Pass(EffectKind.Tint, 2, 1);
            Begin(new[] { tint, Pass(EffectKind.ColorMatrix, 1, 2) });
            Render("LookbackFetch", "LookbackFetch");
            ExpectColor(0.5f, 0.5f, 0.2f, 0.4f, 0.6f, 0.8f);
            (tint.Color, UnityEngine.Fake.Engine.ColorSpace) = (new Color(0.5f, 0, 1), ColorSpace.Linear);
            Render("LookbackFetch", "LookbackFetch");
            ExpectColor(0.5f, 0.5f, 0.21404f, 0, 1, 0.8f);

            CommandBuffer.Drawing = null;
            foreach (bool graph in new[] { true, false })
            {
                _renderer.UsesGraph = graph;
                ExpectNoGarbage(() => _renderer.Render());
            }
        }

        [Test]
        public void WhatCannotBeFetchedIsReadAsTextures()
        {
            var full = new Shader("LookbackTexture", "LookbackFetch", "LookbackFetchMS");
            foreach ((Action<EffectPass> change, string pass) in new (Action<EffectPass>, string)[]
            {
                (own => { }, "LookbackFetch"),
                (own => own.Inputs.Add(new EffectInput(1, 1)), "LookbackFetch"),
                (own => own.ReadsNeighbors = true, "LookbackTexture"),
                (own => own.Halvings = 2, "LookbackTexture"),
                (own => own.Inputs.Add(new EffectInput(2, 1)), "LookbackTexture"),
                (own => own.Inputs.Add(new EffectInput(1, 2)), "LookbackTexture"),
                (own => own.Material = new Material(new Shader("Other", "LookbackTexture")), "LookbackTexture"),
                (own => own.Material = new Material(new Shader("Blit")), "Blit"),
            })
            {
                EffectPass own = Pass(EffectKind.Material, 3, 2);
                Begin(new[] { Pass(EffectKind.Tint, 2, 1), own, Pass(EffectKind.Tint, 1, 3) });
                own.Material = new Material(full);
                change(own);
                Render("LookbackFetch", pass, own.Halvings > 0 ? "LookbackTexture" : "LookbackFetch");
                Check.Equal(Width >> own.Halvings, _renderer.Graph.Passes[1].Target.Description.width, "the output's width");
                ExpectColor(0.5f, 0.5f, 0.2f, 0.4f, 0.6f, 0.8f);
            }
        }

        [Test]
        public void PassesThatLeadNowhereAreLeftOutAndImagesMayBeRewritten()
        {
            EffectPass[] passes = { Pass(EffectKind.Tint, 2, 1), Pass(EffectKind.Tint, 3, 2), Pass(EffectKind.Tint, 2, 1), Pass(EffectKind.Tint, 1, 3), Pass(EffectKind.Tint, 1, 2) };
            (passes[0].Color, passes[2].Color) = (Color.red, Color.green);
            Begin(passes);
            Render("LookbackFetch", "LookbackFetch");
            ExpectColor(0.5f, 0.5f, 0, 1, 0, 0.8f);
        }

        [Test]
        public void ItRunsOnceForAStackAndNotForPreviews()
        {
            Begin(Example());
            _renderer.Render(endsStack: false);
            Check.Equal(0, _draws.Count, "the draws within a stack");
            _feature.InSceneView = false;
            foreach (CameraType type in new[] { CameraType.Preview, CameraType.Reflection, CameraType.SceneView })
            {
                _renderer.CameraType = type;
                Render();
            }
            (_renderer.CameraType, _feature.Stage) = (CameraType.Game, EffectStage.BeforeTransparents);
            _renderer.Render(endsStack: false);
            Check.Equal(450, (int)_renderer.Enqueued.Single().renderPassEvent, "the event");
        }

        [Test]
        public void ABadChainIsRefusedOnce()
        {
            foreach ((Action<List<EffectPass>> spoil, string reason) in new (Action<List<EffectPass>>, string)[]
            {
                (p => p[0].Output = 1, "Image 1 is both an input and the target of pass 1 (red)"),
                (p => p[2].Inputs[1] = new EffectInput(0, 3), "Slot 0 of pass 3 (merge) is used twice"),
                (p => p[1].Inputs[0] = new EffectInput(0, 4), "Image 4 is read by pass 2 (colour matrix) before"),
                (p => p[2].Output = 4, "would do nothing"),
                (p => p[0].Inputs[0] = new EffectInput(8, 1), "no slot 8"),
                (p => p[0].Inputs[0] = new EffectInput(0, 33), "no image 33"),
                (p => p[0].Output = 0, "no image 0"),
                (p => p[0].Inputs.Clear(), "an input in slot 0"),
                (p => p[2].Inputs.RemoveAt(1), "inputs in slots 0 and 1"),
                (p => p[0].Fade = float.NaN, "from 0 to 1"),
                (p => p[1].Offset.x = float.PositiveInfinity, "not finite"),
                (p => p[0].Kind = (EffectKind)9, "unknown effect"),
                (p => p[0].Kind = EffectKind.Material, "a material"),
                (p => p[0].Material = new Material(new Shader()), "set its kind"),
                (p => p[2].Halvings = 1, "halved"),
                (p => p[1] = null, "null"),
                (p => p.AddRange(Enumerable.Repeat(p[2], 30)), "1 to 32 passes"),
            })
            {
                Begin(Example());
                spoil(_feature.Passes);
                Render();
                Render();
                ExpectConsole(reason);
                Check.Contains(_feature.Error, reason);
                _feature.Passes.Clear();
                Render();
                Check.Equal(null, _feature.Error);
            }
        }

        static EffectPass Pass(EffectKind kind, int output, params int[] inputs) =>
            new EffectPass { Kind = kind, Output = output, Inputs = inputs.Select((image, slot) => new EffectInput(slot, image)).ToList() };

        // The top half is tinted at the left. The bottom half is halfway to having red and blue swapped, with more red.
        static EffectPass[] Example()
        {
            EffectPass tint = Pass(EffectKind.Tint, 2, 1), swap = Pass(EffectKind.ColorMatrix, 3, 1), merge = Pass(EffectKind.Merge, 1, 2, 3);
            (tint.Name, tint.Color, tint.Region) = ("red", new Color(1, 0, 0, 0.5f), new Rect(0, 0, 0.25f, 0.5f));
            (swap.Matrix[0, 2], swap.Matrix[1, 1], swap.Matrix[2, 0], swap.Matrix[3, 3], swap.Matrix[0, 1], swap.Offset.x) = (1, 1, 1, 1, 0.25f, 0.1f);
            (merge.Region, merge.Fade) = (new Rect(0, 0.5f, 1, 0.5f), 0.5f);
            return new[] { tint, swap, merge };
        }

        void Begin(EffectPass[] passes, GraphicsDeviceType device = GraphicsDeviceType.Direct3D11)
        {
            if (_feature == null || device != SystemInfo.graphicsDeviceType)
                Start(device);
            string text = File.ReadAllText(Path.Combine(Environment.GetEnvironmentVariable("LOOKBACK_TEST_PACKAGE"), "Shaders", "Effects.shader"));
            Shader.Known[Regex.Match(text, "Shader \"(.*)\"").Groups[1].Value] =
                new Shader(Regex.Matches(text, "Name \"(.*)\"").Cast<Match>().Select(match => match.Groups[1].Value).ToArray());
            _feature?.Dispose();
            _feature = new EffectChainFeature { Passes = passes.ToList() };
            _renderer = new TestRenderer(_feature, new RenderTexture(Width, Height, 0));
            (CommandBuffer.Drawing, RenderGraphUtils.ShadesSamples) = (Draw, true);
            _images[_renderer.Color] = (x, y) => s_Scene;
        }

        void Render(params string[] draws)
        {
            _draws.Clear();
            _images.Clear();
            _images[_renderer.Color] = (x, y) => s_Scene;
            _renderer.Render();
            Check.Equal(string.Join(", ", draws), string.Join(", ", _draws), "the draws");
            CommandBuffer pooled = CommandBufferPool.Get("");
            Check.Equal(0, pooled.TemporaryCount, "the temporary textures that are held");
            CommandBufferPool.Release(pooled);
        }

        void Draw(CommandBuffer commands, string pass, MaterialPropertyBlock properties)
        {
            _draws.Add(pass);
            var running = _renderer.Graph.Running;
            Texture target = running?.Target.Texture ?? commands.Target;
            Check.Equal(running?.Target.Description.width ?? target.width, properties.GetVector("_LookbackSize").x, "the size");
            Func<float, float, Vector4> Input(int slot) => _images[pass.Contains("Fetch") ? running.Fetched[slot].Texture
                : (running != null ? properties : Shader.Globals).GetTexture(pass == "Blit" ? "_BlitTexture" : $"_LookbackInput{slot}")];
            Func<float, float, Vector4> first = Input(0), second = pass.Contains("Merge") ? Input(1) : null;
            Vector4[] values = properties.GetVectorArray("_LookbackValues");
            _images[target] = (x, y) =>
            {
                Vector4 color = first(x, y), changed = color;
                if (values == null || x < values[0].x || y < values[0].y || x >= values[0].z || y >= values[0].w)
                    return color;
                for (int i = 0; i < 4; i++)
                {
                    changed[i] = second != null ? color[i] + values[1].x * (second(x, y)[i] - color[i])
                        : Enumerable.Range(0, 4).Sum(j => values[1 + i][j] * color[j]) + values[5][i];
                }
                return changed;
            };
        }

        void ExpectColor(float x, float y, params float[] color)
        {
            for (int i = 0; i < 4; i++)
                Check.Near(color[i], _images[_renderer.Color](x, y)[i], 1e-4, $"channel {i} at ({x}, {y})");
        }
    }
}
