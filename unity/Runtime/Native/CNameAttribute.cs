using System;
using System.Diagnostics;

namespace Lookback
{
    // Names the C struct, enum or macro that a declaration mirrors. A test holds the two together:
    // fields by order and name, and enumerators by the end of their names, so that
    // LOOKBACK_ERROR_NO_MEMORY is NoMemory. An enumerator with another name carries its own.
    [Conditional("UNITY_EDITOR")]
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum | AttributeTargets.Field)]
    sealed class CNameAttribute : Attribute
    {
        public CNameAttribute(string name) => Name = name;

        public string Name { get; }
    }
}
