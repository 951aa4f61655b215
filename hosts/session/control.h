/* A recording process's control socket, for its own user alone. A connection carries one request,
 * such as {"command": "status"}, and one reply, or else one notice. Each is a JSON object in one
 * packet. Every step has a time limit, because the other side may be stopped.
 *
 * On failure these return -1, false or null and set errno. Any thread. */
#ifndef SESSION_CONTROL_H
#define SESSION_CONTROL_H

#include <cJSON.h>
#include <stdbool.h>
#include <sys/types.h>

int control_listen(const char *process_folder);

/* Waits for a connection, without a time limit. Fails once the listener has been shut down. */
int control_accept(int listener);

bool control_send(int connection, const cJSON *message);

/* Returns a message for cJSON_Delete(). */
cJSON *control_receive(int connection);

/* Whether the other side has stopped waiting for the reply. */
bool control_is_given_up(int connection);

/* Sends a request and returns the reply, for cJSON_Delete(). */
cJSON *control_ask(const char *process_folder, const cJSON *request, int patience_seconds);

/* Sends a notice, which has no reply. The other side need not be answering. */
bool control_tell(const char *process_folder, const cJSON *notice);

/* The listening process's id in the caller's namespace. It need not be answering. */
pid_t control_owner(const char *process_folder);

#endif
