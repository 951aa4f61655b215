using UnityEngine;

namespace Lookback.URP
{
    // A built-in effect's numbers, as BuiltInEffects.hlsl reads them.
    static class EffectValues
    {
        public const int Count = 6;

        // Returns whether they are all finite.
        public static bool Pack(EffectPass pass, Vector4[] values)
        {
            Rect region = pass.Region;
            values[0] = new Vector4(region.x, region.y, region.x + region.width, region.y + region.height);
            if (IsZero(values[0]))
                values[0] = new Vector4(0, 0, 1, 1);

            float share = 1 - pass.Fade;
            if (pass.Kind == EffectKind.Tint)
            {
                Color color = QualitySettings.activeColorSpace == ColorSpace.Linear ? pass.Color.linear : pass.Color;
                values[1] = values[2] = values[3] = default;
                values[4] = new Vector4(0, 0, 0, 1);
                values[5] = new Vector4(color.r, color.g, color.b, 0);
                Blend(values, share * color.a);
            }
            else if (pass.Kind == EffectKind.ColorMatrix)
            {
                bool unset = IsZero(values[5] = pass.Offset);
                for (int row = 0; row < 4; row++)
                    unset &= IsZero(values[1 + row] = pass.Matrix.GetRow(row));
                Blend(values, unset ? 0 : share);
            }
            else
            {
                values[1] = new Vector4(share, 0, 0, 0);
                values[2] = values[3] = values[4] = values[5] = default;
            }

            foreach (Vector4 value in values)
            {
                if (!float.IsFinite(value.x + value.y + value.z + value.w))
                    return false;
            }
            return true;
        }

        // From the identity towards the matrix.
        static void Blend(Vector4[] values, float share)
        {
            for (int row = 0; row < 5; row++)
            {
                for (int column = 0; column < 4; column++)
                {
                    float identity = row == column ? 1 : 0;
                    values[1 + row][column] = identity + share * (values[1 + row][column] - identity);
                }
            }
        }

        // Vector4's own comparison is approximate.
        static bool IsZero(Vector4 value) => value.x == 0 && value.y == 0 && value.z == 0 && value.w == 0;
    }
}
