#if UNITY_EDITOR
using NUnit.Framework;
using UnityEditor;
using UnityEngine;

namespace Lookback.Tests.PlayMode
{
    public sealed class ShaderTests
    {
        [TestCase("Lookback/Lit UI")]
        [TestCase("Hidden/Lookback/Effects")]
        public void ItCompiles(string name)
        {
            Shader shader = Shader.Find(name);
            Assert.IsTrue(shader != null && shader.isSupported && !ShaderUtil.ShaderHasError(shader), $"{name} is missing or has errors.");
        }
    }
}
#endif
