using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lookback.InstantReplay.URP")]
[assembly: InternalsVisibleTo("Lookback.Tests.Managed")]
