/* A plug-in that does whatever the test says, so that the test can break each of Unity's rules. */
#ifndef TESTS_UNITY_WRONG_PLUGIN_H
#define TESTS_UNITY_WRONG_PLUGIN_H

#include "unity/host/abi.h"

/* Its events, counted from `first_event`. */
enum { OUTSIDE_EVENT, INSIDE_EVENT, QUEUED_EVENT, MODEST_EVENT, UNCONFIGURED_EVENT, EVENT_COUNT };

/* Exported as "wrong_plugin". */
typedef struct wrong_plugin_state {
    const registry_table *registry;
    const graphics_table *graphics;
    const vulkan_table *vulkan;
    int first_event;
    int device_events[4]; /* how many of each */
    void (*at_device_event)(int event);
    bool stays_registered;
} wrong_plugin_state;

#endif
