using UnityEngine;

namespace Lookback.URP
{
    // How a pass reads its inputs. Each way is a pass of the shader, since changing a keyword between
    // draws would keep the render graph from merging them.
    enum EffectReading
    {
        Texture,
        Fetch,
        FetchMultisampled,
    }

    // One step's draw, as the render graph and the older path both make it.
    sealed class EffectDraw
    {
        static readonly string[] s_PassNames = { "LookbackTexture", "LookbackFetch", "LookbackFetchMS" };
        static readonly string[] s_MergePassNames = { "LookbackMergeTexture", "LookbackMergeFetch", "LookbackMergeFetchMS" };

        static readonly int s_SizeId = Shader.PropertyToID("_LookbackSize");
        static readonly int s_ValuesId = Shader.PropertyToID("_LookbackValues");
        static readonly int s_BlitScaleBiasId = Shader.PropertyToID("_BlitScaleBias");

        public static readonly int BlitTextureId = Shader.PropertyToID("_BlitTexture");
        public static readonly int[] InputIds = NumberedIds("_LookbackInput", EffectPlan.MaxSlots);

        public readonly MaterialPropertyBlock Properties = new();

        public Material Material { get; private set; }

        public int ShaderPass { get; private set; }

        public EffectReading Reading { get; private set; }

        public static int[] NumberedIds(string prefix, int count)
        {
            var ids = new int[count];
            for (int i = 0; i < count; i++)
                ids[i] = Shader.PropertyToID(prefix + i);
            return ids;
        }

        public static int Halve(int side, int times) => System.Math.Max(side >> times, 1);

        // Reads textures instead if the shader has no pass for `wanted`.
        public void Prepare(EffectPlan.Step step, Material builtIn, EffectReading wanted, int width, int height)
        {
            bool own = step.Pass.Kind == EffectKind.Material;
            string[] names = step.Pass.Kind == EffectKind.Merge ? s_MergePassNames : s_PassNames;
            Material = own ? step.Pass.Material : builtIn;
            int found = Material.FindPass(names[(int)wanted]);
            Reading = found >= 0 ? wanted : EffectReading.Texture;
            ShaderPass = found >= 0 ? found : System.Math.Max(Material.FindPass(names[0]), 0);

            Properties.Clear();
            Properties.SetVector(s_SizeId, new Vector4(width, height, 1f / width, 1f / height));
            if (own)
                Properties.SetVector(s_BlitScaleBiasId, new Vector4(1, 1, 0, 0));
            else
                Properties.SetVectorArray(s_ValuesId, step.Values);
        }
    }
}
