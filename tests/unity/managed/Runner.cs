using System;
using System.Linq;
using System.Reflection;

namespace Lookback.Tests
{
    // Marks a public method with no parameters. An instance method gets a new object of its class,
    // which is disposed afterwards if it can be.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class TestAttribute : Attribute
    {
    }

    // Usage: mono Lookback.Tests.Managed.exe CLASS[.PART_OF_A_TEST_NAME]...
    static class Runner
    {
        static int Main(string[] selections)
        {
            int failures = 0;
            foreach (string selection in selections)
            {
                string[] parts = (selection + ".").Split('.');
                Type type = typeof(Runner).Assembly.GetTypes().Single(t => t.Name == parts[0]);
                MethodInfo[] tests = type
                    .GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static)
                    .Where(m => m.IsDefined(typeof(TestAttribute)) && m.Name.Contains(parts[1]))
                    .ToArray();
                Check.That(tests.Length > 0, $"{selection} names a test");
                failures += tests.Count(test => !Passes(type, test));
            }
            return failures == 0 ? 0 : 1;
        }

        static bool Passes(Type type, MethodInfo test)
        {
            Console.WriteLine($"[ RUN    ] {type.Name}.{test.Name}");
            bool passed = true;
            object fixture = null;
            Attempt(() => test.Invoke(fixture = test.IsStatic ? null : Activator.CreateInstance(type), null));
            Attempt(() => (fixture as IDisposable)?.Dispose());
            Console.WriteLine(passed ? "[     OK ]" : $"[ FAILED ] {type.Name}.{test.Name}");
            return passed;

            void Attempt(Action step)
            {
                try
                {
                    step();
                }
                catch (Exception failure)
                {
                    Console.WriteLine(failure is TargetInvocationException ? failure.InnerException : failure);
                    passed = false;
                }
            }
        }
    }
}
