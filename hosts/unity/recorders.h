/* The recorders that C# has open, each with a worker for whatever is slow. */
#ifndef LOOKBACK_UNITY_RECORDERS_H
#define LOOKBACK_UNITY_RECORDERS_H

#include "unity/backend.h"

/* In an event. LOOKBACK_SKIPPED if the recorder is closed, or has no source yet. */
lookback_result recorders_capture(const struct backend *backend,
                                  const lookback_unity_capture *capture);

/* With no event under way. Waits until no recorder has a source from the back end. */
void recorders_close_sources(void);

/* Waits until they are destroyed. */
void recorders_close_all(void);

#endif
