// The names that the PlayMode tests take from NUnit 3.
using System;

namespace NUnit.Framework
{
    [AttributeUsage(AttributeTargets.Method)]
    public class TearDownAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public class TestCaseAttribute : Attribute
    {
        public TestCaseAttribute(object arg) { }
    }

    public abstract class Assert
    {
        public static void IsTrue(bool condition, string message)
        {
            if (!condition)
                throw new InvalidOperationException(message);
        }

        // Here nothing may be skipped.
        public static void Ignore(string message) => IsTrue(false, message);
    }
}
