/* Answers `lookback status` and `mark`, and hears of saves, on a thread of its own so that an
 * encoder that is opening does not hold it up. See session/control.h. */
#ifndef AGENT_CONTROL_SERVER_H
#define AGENT_CONTROL_SERVER_H

/* Worker only. Recording does not depend on the server, so a failure is only printed. */
void control_server_start(const char *process_folder);
void control_server_stop(void);

/* For the child of a fork(), which has the socket but not the thread. */
void control_server_disown(void);

#endif
