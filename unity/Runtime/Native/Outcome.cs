namespace Lookback.Native
{
    // A result with its sentence, which the library keeps only until the thread's next call.
    readonly struct Outcome
    {
        public Outcome(Result result) : this(result, result < 0 ? Library.ErrorMessage : null)
        {
        }

        public Outcome(Result result, string message) => (Result, Message) = (result, message);

        public Result Result { get; }

        // Null unless it failed.
        public string Message { get; }

        public bool Failed => Result < 0;
    }
}
