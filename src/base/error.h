/* A failing function returns a result code and leaves its sentence with the calling thread. */
#ifndef LB_ERROR_H
#define LB_ERROR_H

#include <lookback/lookback.h>

#define LB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { LB_MESSAGE_SIZE = 1024 };

/* The arguments may include lookback_error_message(). */
void lb_set_error(const char *format, ...) LB_PRINTF(1);

/* A macro, so that the static analyser sees which result comes back. */
#define LB_FAIL(result, ...) (lb_set_error(__VA_ARGS__), (result))
#define LB_OUT_OF_MEMORY() LB_FAIL(LOOKBACK_ERROR_NO_MEMORY, "Out of memory.")

/* The length of UTF-8 text that is cut between characters to at most `limit` bytes. */
size_t lb_cut_length(const char *text, size_t limit);

/* "Cannot ACTION "PATH": REASON." for a system error; `path` may be null. */
lookback_result lb_fail_os(int error, const char *action, const char *path);

/* Returns from the calling function if `call` fails. */
#define LB_TRY(call)                                                                               \
    do {                                                                                           \
        const lookback_result lb_tried = (call);                                                   \
        if (lb_tried < 0)                                                                          \
            return lb_tried;                                                                       \
    } while (0)

/* Returns an error from the calling function if the argument is null. */
#define LB_REQUIRE(argument)                                                                       \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return LB_FAIL(LOOKBACK_ERROR_INVALID, "%s() needs `" #argument "`, which is null.",   \
                           __func__);                                                              \
    } while (0)

#endif
