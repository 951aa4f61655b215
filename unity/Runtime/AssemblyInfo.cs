using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lookback.Editor")]
[assembly: InternalsVisibleTo("Lookback.InstantReplay")]
[assembly: InternalsVisibleTo("Lookback.Tests")]
[assembly: InternalsVisibleTo("Lookback.Tests.Managed")]
[assembly: InternalsVisibleTo("Lookback.URP")]
