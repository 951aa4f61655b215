using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Lookback.Native;

namespace Lookback.Tests
{
    // Holds every import, and everything with a CName, in each of the package's assemblies to the C
    // compiler's view of the headers.
    sealed class InterfaceTests
    {
        const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        static readonly Dictionary<string, Type> s_Scalars = new Dictionary<string, Type>
        {
            ["void"] = typeof(void),
            ["char"] = typeof(byte),
            ["float"] = typeof(float),
            ["int"] = typeof(int),
            ["int32_t"] = typeof(int),
            ["uint32_t"] = typeof(uint),
            ["int64_t"] = typeof(long),
            ["uint64_t"] = typeof(ulong),
            ["size_t"] = typeof(UIntPtr),
        };

        readonly string[] _lines = File.ReadAllLines(Environment.GetEnvironmentVariable("LOOKBACK_TEST_ABI"));
        readonly Type[] _types = Directory.GetFiles(AppDomain.CurrentDomain.BaseDirectory, "Lookback*.dll")
            .SelectMany(file => Assembly.LoadFrom(file).GetTypes()).ToArray();

        [Test]
        public void StructsHaveTheLayoutsOfC()
        {
            Type[] structs = _types.Where(type => !type.IsEnum && CName(type) != null).ToArray();
            Check.That(structs.Contains(typeof(CaptureRequest)), "the search finds the structs");
            Array.ForEach(structs, CheckStruct);
        }

        [Test]
        public void EnumsAndConstantsHaveTheValuesOfC()
        {
            Type[] enums = _types.Where(type => type.IsEnum && CName(type) != null).ToArray();
            Check.That(enums.Contains(typeof(Result)), "the search finds the enums");
            Array.ForEach(enums, CheckEnum);

            FieldInfo[] constants = _types.Where(type => !type.IsEnum).SelectMany(type => type.GetFields(Statics)).Where(f => CName(f) != null).ToArray();
            Check.That(constants.Any(f => f.Name == nameof(Plugin.Interface)), "the search finds the constants");
            foreach (FieldInfo constant in constants)
                Check.Equal(Values("lookback_" + CName(constant)).Single().value, Convert.ToInt64(constant.GetValue(null)), CName(constant));
        }

        [Test]
        public void ImportsAreExportedWithTheirSignatures()
        {
            MethodInfo[] imports = _types.SelectMany(type => type.GetMethods(Statics)).Where(m => m.IsDefined(typeof(DllImportAttribute))).ToArray();
            Check.That(imports.Any(m => m.Name == nameof(Library.lookback_save)), "the search finds the imports");
            Array.ForEach(imports, CheckImport);
        }

        [Test]
        public void TheChecksCatchMistakes()
        {
            Check.Throws<InvalidOperationException>(() => CheckStruct(typeof(SwappedInfo)));
            Check.Throws<InvalidOperationException>(() => CheckStruct(typeof(SignedInfo)));
            Check.Throws<InvalidOperationException>(() => CheckEnum(typeof(SwappedFormat)));
            Check.Throws<InvalidOperationException>(() => CheckImport(typeof(InterfaceTests).GetMethod(nameof(lookback_flush), Statics)));
            Check.Throws<InvalidOperationException>(() => CheckImport(typeof(InterfaceTests).GetMethod(nameof(lookback_get_stats), Statics)));
        }

        static string CName(MemberInfo member) => member.GetCustomAttribute<CNameAttribute>()?.Name;

        static string Plain(string name) => name.Replace("_", "").ToUpperInvariant();

        IEnumerable<string[]> Lines(string pattern) => _lines.Select(line => Regex.Match(line, $"^{pattern}$")).Where(match => match.Success)
            .Select(match => match.Groups.Cast<Group>().Skip(1).Select(group => group.Value).ToArray());

        (string name, long value)[] Values(string cEnum) => Lines($@"enum {cEnum} (\w+) = (\S+)")
            .Select(parts => (parts[0], Convert.ToInt64(parts[1], parts[1].StartsWith("0x") ? 16 : 10))).ToArray();

        void CheckStruct(Type type)
        {
            Check.Equal(Lines($@"struct {CName(type)} size (\d+)").Single()[0], $"{Marshal.SizeOf(type)}", $"the size of {type}");
            string[][] members = Lines($@"struct {CName(type)} (\w+) at (\d+) (.*)").ToArray();
            FieldInfo[] fields = type.GetFields(Fields).OrderBy(field => (int)Marshal.OffsetOf(type, field.Name)).ToArray();
            Check.Equal(members.Length, fields.Length, $"the number of fields of {type}");
            foreach ((string[] member, FieldInfo field) in members.Zip(fields, ValueTuple.Create))
            {
                Check.Equal(Plain(member[0]), Plain(CName(field) ?? field.Name), $"a field of {type}");
                Check.Equal(member[1], $"{Marshal.OffsetOf(type, field.Name)}", $"the offset of {type}.{field.Name}");
                bool isAddress = field.FieldType == typeof(IntPtr) && member[2].EndsWith(" *");
                Check.That(isAddress || Matches(member[2], field.FieldType), $"{type}.{field.Name} is a {member[2]}");
            }
        }

        // Every enumerator is mirrored, since one that is not could still come back from C.
        void CheckEnum(Type type)
        {
            Check.Equal(4, Marshal.SizeOf(Enum.GetUnderlyingType(type)), $"the size of {type}");
            (string name, long value)[] values = Values(CName(type));
            FieldInfo[] members = type.GetFields(Statics);
            Check.Equal(values.Length, members.Length, $"the number of enumerators of {type}");
            foreach (FieldInfo member in members)
            {
                long value = Convert.ToInt64(member.GetRawConstantValue());
                Check.That(values.Any(c => c.value == value && Plain(c.name).EndsWith(Plain(CName(member) ?? member.Name))), $"{type}.{member.Name} is {value} in C");
            }
        }

        void CheckImport(MethodInfo import)
        {
            var attribute = import.GetCustomAttribute<DllImportAttribute>();
            Check.Equal(Library.Name, attribute.Value, $"the library of {import.Name}");
            string[] signature = Lines($@"function {attribute.EntryPoint} (.*?) \((.*)\)").SingleOrDefault();
            Check.That(signature != null, $"the plug-in exports {attribute.EntryPoint}");
            string[] inC = signature[1].Split(new[] { ", " }, StringSplitOptions.RemoveEmptyEntries).Prepend(signature[0]).ToArray();
            Type[] here = import.GetParameters().Select(p => p.ParameterType).Prepend(import.ReturnType).ToArray();
            Check.That(inC.Length == here.Length && inC.Zip(here, Matches).All(same => same), $"{import} is {signature[0]} ({signature[1]})");
        }

        bool Matches(string c, Type type)
        {
            c = c.Replace(" const", "");
            if (c.EndsWith(" *"))
            {
                // IntPtr is only for bytes, and for what C# cannot look inside.
                string target = c.Substring(0, c.Length - 2);
                if (type == typeof(IntPtr))
                    return !Lines($"struct {target} .*").Any() && (target == "void" || target == "char" || !s_Scalars.ContainsKey(target));
                return (type.IsPointer || type.IsByRef) && (target == "void" || Matches(target, type.GetElementType()));
            }
            if (Regex.Match(c, @"^(.*)\[(\d+)\]$") is { Success: true } array)
            {
                Type[] parts = type.GetFields(Fields).Select(field => field.FieldType).ToArray();
                bool isBuffer = type.IsDefined(typeof(UnsafeValueTypeAttribute));
                int count = isBuffer ? Marshal.SizeOf(type) / Marshal.SizeOf(parts[0]) : parts.Length;
                return $"{count}" == array.Groups[2].Value && parts.All(part => Matches(array.Groups[1].Value, part));
            }
            if (s_Scalars.TryGetValue(c, out Type scalar))
                return scalar == (type.IsEnum ? Enum.GetUnderlyingType(type) : type);
            return Lines($"typedef {c} (.*)").SingleOrDefault() is string[] meaning ? Matches(meaning[0], type) : CName(type) == c;
        }

        [DllImport(Library.Name)] static extern Result lookback_flush(IntPtr recorder, int timeout);
        [DllImport(Library.Name)] static extern Result lookback_get_stats(IntPtr recorder, ref JobInfo stats);

        [CName("lookback_sample_format")]
        enum SwappedFormat { S16, F32 }

        [CName("lookback_job_info"), StructLayout(LayoutKind.Sequential)]
        struct SwappedInfo
        {
            public uint StructSize, FramesLost;
            public ulong BytesTotal, BytesWritten;
            public long DurationNs;
        }

        [CName("lookback_job_info"), StructLayout(LayoutKind.Sequential)]
        struct SignedInfo
        {
            public uint StructSize, FramesLost;
            public long BytesWritten, BytesTotal, DurationNs;
        }
    }
}
