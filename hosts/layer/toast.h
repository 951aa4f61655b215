/* The toast in a Vulkan window. A swapchain's first one orders a painter from the worker, and shows
 * once that has been built. */
#ifndef LAYER_TOAST_H
#define LAYER_TOAST_H

#include "layer/registry.h"

/* Puts the toast, if one is due, before the main window's present. Returns whether it did. Never
 * waits. */
bool toast_present(const struct presented *presented, struct waits *waits);

/* For a device that is being destroyed. It waits for a painter that is being built. */
void toast_forget_device(const struct device *device);

#endif
