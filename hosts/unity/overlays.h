/* The overlays that C# has open. */
#ifndef LOOKBACK_UNITY_OVERLAYS_H
#define LOOKBACK_UNITY_OVERLAYS_H

#include "unity/backend.h"

/* In an event. An overlay that is closed gives LOOKBACK_SKIPPED. */
lookback_result overlays_draw(const struct backend *backend, const lookback_unity_draw *draw);

void overlays_close_all(void);

#endif
