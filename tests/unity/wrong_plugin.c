#include "unity/wrong_plugin.h"

#include "unity/host/host.h"

#define EXPORT __attribute__((visibility("default")))

EXPORT wrong_plugin_state wrong_plugin;
EXPORT void UnityPluginLoad(const registry_table *registry);
EXPORT void UnityPluginUnload(void);

static void configure_events(void)
{
    static const event_config configs[UNCONFIGURED_EVENT] = {
        [OUTSIDE_EVENT] = {PASS_OUTSIDE, QUEUE_DONT_CARE, EVENT_MODIFIES_STATE},
        [INSIDE_EVENT] = {PASS_INSIDE, QUEUE_DONT_CARE, EVENT_MODIFIES_STATE},
        [QUEUED_EVENT] = {PASS_DONT_CARE, QUEUE_ALLOW, EVENT_FLUSHES},
        [MODEST_EVENT] = {PASS_OUTSIDE, QUEUE_DONT_CARE, 0},
    };
    if (wrong_plugin.graphics->get_renderer() != UNITY_HOST_VULKAN)
        return;
    wrong_plugin.vulkan = wrong_plugin.registry->get(GUID_VULKAN_V1);
    for (int i = 0; i < UNCONFIGURED_EVENT; i++)
        wrong_plugin.vulkan->configure_event(wrong_plugin.first_event + i, &configs[i]);
}

static void on_device_event(int event)
{
    wrong_plugin.device_events[event]++;
    if (event == DEVICE_INITIALIZE)
        configure_events();
    if (wrong_plugin.at_device_event)
        wrong_plugin.at_device_event(event);
}

void UnityPluginLoad(const registry_table *registry)
{
    wrong_plugin = (wrong_plugin_state){registry, registry->get(GUID_GRAPHICS)};
    wrong_plugin.first_event = wrong_plugin.graphics->reserve_event_ids(EVENT_COUNT);
    wrong_plugin.graphics->register_callback(on_device_event);
    configure_events();
}

void UnityPluginUnload(void)
{
    if (!wrong_plugin.stays_registered)
        wrong_plugin.graphics->unregister_callback(on_device_event);
}
