/* The Vulkan functions that the plug-in is given. They check Unity's rules, of which the validation
 * layer knows nothing, and leave out a call that breaks one. */
#ifndef TESTS_UNITY_HOST_VULKAN_WATCH_H
#define TESTS_UNITY_HOST_VULKAN_WATCH_H

#include "abi.h"

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL watch_get_instance_proc_addr(VkInstance instance,
                                                                      const char *name);

/* After an event: each of Unity's images is in the layout that Unity believes. */
void watch_check_layouts(void);

/* ---- For the parts of the watch ---- */

typedef struct watched_function {
    const char *name;
    PFN_vkVoidFunction function;
} watched_function;

#define WATCHED(name)                                                                              \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)watched_##name                                             \
    }

/* Each ends with a null name. */
extern const watched_function watched_commands[], watched_objects[];

uint32_t watch_count_objects(void);
/* And starts counting anew. */
void watch_report_leaks(void);

#endif
