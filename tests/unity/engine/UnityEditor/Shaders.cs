// Checked against UnityCsReference, branches 2022.3 and 6000.0: ShaderUtil.bindings.cs.
using System;
using UnityEngine;

namespace UnityEditor
{
    public sealed partial class ShaderUtil
    {
        public static bool ShaderHasError(Shader shader) => throw new NotSupportedException("Only the Editor compiles shaders.");
    }
}
