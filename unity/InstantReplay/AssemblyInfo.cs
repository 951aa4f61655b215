using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lookback.InstantReplay.URP")]
