#include "unity/console.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

/* An error whose sentence changes with each frame fills the list, and is then silent. */
enum { MOST_ERRORS = 64, MESSAGE_SIZE = 1200 };

static const struct unity_log *_Atomic unity_log;
static _Atomic uint64_t shown[MOST_ERRORS]; /* hashes, never zero */

void set_error(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lookback_set_error_message(message);
}

void console_use(const struct unity_log *log)
{
    unity_log = log;
}

static bool is_news(const char *message)
{
    uint64_t hash = 0;
    for (; *message; message++)
        hash = hash * 131 + (unsigned char)*message;
    hash = hash << 1 | 1;
    for (size_t i = 0; i < MOST_ERRORS; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&shown[i], &found, hash))
            return true;
        if (found == hash)
            break;
    }
    return false;
}

/* Unity takes UTF-8, but a path may be any bytes, and a long message is cut at any byte. */
static void repair_utf8(unsigned char *text)
{
    while (*text) {
        const unsigned lead = *text;
        const size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        /* The second byte's range rules out overlong forms, surrogates and what is too high. */
        const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        bool whole = length == 1 ||
                     (lead >= 0xC2 && lead <= 0xF4 && text[1] >= lowest && text[1] <= highest);
        for (size_t i = 2; whole && i < length; i++)
            whole = (text[i] & 0xC0) == 0x80;
        if (!whole)
            *text = '?';
        text += whole ? length : 1;
    }
}

void console_log(void *unused, lookback_log_level level, const char *message)
{
    (void)unused;
    if (level == LOOKBACK_LOG_DEBUG || (level == LOOKBACK_LOG_ERROR && !is_news(message)))
        return;
    char line[MESSAGE_SIZE];
    snprintf(line, sizeof line, "Lookback: %s", message);
    repair_utf8((unsigned char *)line);
    const enum unity_log_type type = level == LOOKBACK_LOG_ERROR     ? UNITY_LOG_ERROR
                                     : level == LOOKBACK_LOG_WARNING ? UNITY_LOG_WARNING
                                                                     : UNITY_LOG_INFO;
    const struct unity_log *log = unity_log;
    if (log)
        log->log(type, line, "LookbackUnity", 0);
    else
        fprintf(stderr, "%s\n", line);
}

void console_report(lookback_result result)
{
    if (result < 0)
        console_log(NULL, LOOKBACK_LOG_ERROR, lookback_error_message());
}

void console_forget(void)
{
    for (size_t i = 0; i < MOST_ERRORS; i++)
        shown[i] = 0;
}
