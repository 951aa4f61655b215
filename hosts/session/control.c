#include "session/control.h"
#include "session/socket.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SOCKET_FILE "control"

enum { MAX_MESSAGE = 16384, STEP_SECONDS = 1 };

int control_listen(const char *process_folder)
{
    return socket_listen(process_folder, SOCKET_FILE);
}

int control_accept(int listener)
{
    int connection;
    while ((connection = socket_accept(listener)) >= 0 &&
           !socket_limit_waits(connection, STEP_SECONDS))
        close(connection);
    return connection;
}

bool control_send(int connection, const cJSON *message)
{
    char *text = cJSON_PrintUnformatted(message);
    bool sent = text && TEMP_FAILURE_RETRY(send(connection, text, strlen(text), MSG_NOSIGNAL)) > 0;
    cJSON_free(text);
    return sent;
}

cJSON *control_receive(int connection)
{
    char text[MAX_MESSAGE];
    ssize_t size = TEMP_FAILURE_RETRY(recv(connection, text, sizeof text, 0));
    if (size < 0)
        return NULL;
    cJSON *message = cJSON_ParseWithLength(text, (size_t)size);
    if (cJSON_IsObject(message))
        return message;
    cJSON_Delete(message);
    errno = EBADMSG;
    return NULL;
}

bool control_is_given_up(int connection)
{
    struct pollfd state = {.fd = connection};
    return poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
}

cJSON *control_ask(const char *process_folder, const cJSON *request, int patience_seconds)
{
    int connection = socket_connect(process_folder, SOCKET_FILE);
    if (connection < 0)
        return NULL;
    cJSON *reply =
        socket_limit_waits(connection, patience_seconds) && control_send(connection, request)
            ? control_receive(connection)
            : NULL;
    if (reply)
        close(connection);
    else
        close_and_fail(connection);
    return reply;
}

bool control_tell(const char *process_folder, const cJSON *notice)
{
    int connection = socket_connect(process_folder, SOCKET_FILE);
    if (connection < 0)
        return false;
    if (!control_send(connection, notice)) {
        close_and_fail(connection);
        return false;
    }
    close(connection);
    return true;
}

pid_t control_owner(const char *process_folder)
{
    int connection = socket_connect(process_folder, SOCKET_FILE);
    if (connection < 0)
        return -1;
    pid_t owner = socket_peer(connection);
    if (owner < 0)
        return close_and_fail(connection);
    close(connection);
    return owner;
}
