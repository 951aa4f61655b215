#include "base/error.h"

#include "os/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_message[LB_MESSAGE_SIZE];

const char *lookback_error_message(void)
{
    return last_message;
}

void lookback_set_error_message(const char *message)
{
    lb_set_error("%s", message ? message : "");
}

size_t lb_cut_length(const char *text, size_t limit)
{
    size_t length = strlen(text);
    if (length <= limit)
        return length;
    for (length = limit; length > 0 && (text[length] & 0xC0) == 0x80;)
        length--;
    return length;
}

void lb_set_error(const char *format, ...)
{
    char message[LB_MESSAGE_SIZE + 1]; /* one byte more shows whether a character is cut */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const size_t length = lb_cut_length(message, LB_MESSAGE_SIZE - 1);
    memcpy(last_message, message, length);
    last_message[length] = '\0';
}

lookback_result lb_fail_os(int error, const char *action, const char *path)
{
    char reason[128];
    lb_os_error_text(error, reason, sizeof reason);
    const enum lb_os_error_kind kind = lb_os_error_kind(error);
    const char *cure = kind == LB_OS_FULL ? " Free some space or choose another disk." : "";
    if (path)
        lb_set_error("Cannot %s \"%.*s\": %s.%s", action, (int)lb_cut_length(path, 768), path,
                     reason, cure);
    else
        lb_set_error("Cannot %s: %s.%s", action, reason, cure);

    if (kind == LB_OS_FULL)
        return LOOKBACK_ERROR_DISK_FULL;
    return kind == LB_OS_NO_MEMORY ? LOOKBACK_ERROR_NO_MEMORY : LOOKBACK_ERROR_IO;
}
