/* A present may say which parts of its images have changed, and the toast is not among them. */
#ifndef LAYER_DAMAGE_H
#define LAYER_DAMAGE_H

#include <vulkan/vulkan_core.h>

enum { MAX_PRESENT_EXTENSIONS = 8 };

/* Room for a copy of any struct that can extend VkPresentInfoKHR and that the layer knows. */
union present_extension {
    VkBaseInStructure base;
    VkDeviceGroupPresentInfoKHR device_group;
    VkDisplayPresentInfoKHR display;
    VkPresentIdKHR id;
};

/* Returns the chain without its VkPresentRegionsKHR. The game's structs may be read-only, so those
 * before it are copied; if one of them is unknown, the chain is returned as it is. */
const void *damage_remove(const void *chain,
                          union present_extension copies[MAX_PRESENT_EXTENSIONS]);

#endif
