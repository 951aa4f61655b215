/* Requests that wait for their events. Any thread; real-time. */
#ifndef LOOKBACK_UNITY_REQUESTS_H
#define LOOKBACK_UNITY_REQUESTS_H

#include "unity/backend.h"

struct request {
    enum event_kind kind;
    union {
        lookback_unity_capture capture;
        lookback_unity_draw draw;
        lookback_unity_copy copy;
    };
};

/* Returns its ticket, which is never null. */
void *requests_add(const struct request *request);

/* True at most once for a ticket, and only for its own kind. Then call requests_finish(). */
bool requests_take(void *ticket, enum event_kind kind, struct request *request);
void requests_finish(void *ticket);

void requests_forget_all(void);

#endif
