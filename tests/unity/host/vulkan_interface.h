/* IUnityGraphicsVulkan, and the render events that it configures. */
#ifndef TESTS_UNITY_HOST_VULKAN_INTERFACE_H
#define TESTS_UNITY_HOST_VULKAN_INTERFACE_H

#include "abi.h"

extern const vulkan_table vulkan_v1_table, vulkan_v2_table;

/* The event that the render thread is in. */
typedef struct vulkan_event {
    event_config config;
    bool has_state; /* CommandRecordingState was called, and nothing has made its answer stale */
    bool inside_own_pass;
} vulkan_event;

extern vulkan_event running_event;

/* From Initialize to Shutdown. Each device needs its events configured. */
void vulkan_serve_device(bool served);
void vulkan_forget_events(void);
void vulkan_run_event(render_event_fn callback, int event_id, void *data);

#endif
