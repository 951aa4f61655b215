using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lookback.Tests.Managed")]
