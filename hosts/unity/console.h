/* Errors, and Unity's console. Any thread, holding none of the plug-in's short locks: Unity runs
 * the game's log handlers on the thread that logs. */
#ifndef LOOKBACK_UNITY_CONSOLE_H
#define LOOKBACK_UNITY_CONSOLE_H

#include "unity/abi.h"

#include <lookback/lookback.h>

/* Sets the sentence of lookback_error_message(), which the arguments may include. */
void set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A macro, so that the static analyser sees which result comes back. */
#define FAIL(result, ...) (set_error(__VA_ARGS__), (result))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const lookback_result tried = (call);                                                      \
        if (tried < 0)                                                                             \
            return tried;                                                                          \
    } while (0)

/* With null, messages go to the standard error, as Unity's own do in a player. */
void console_use(const struct unity_log *log);

/* A lookback_log_fn. It leaves out debugging messages, and errors that it has already shown. */
void console_log(void *unused, lookback_log_level level, const char *message);

/* Logs the thread's error if `result` is one. */
void console_report(lookback_result result);

/* Lets every error be shown once more. */
void console_forget(void);

#endif
