/* Where presents meet the library's sources. A source takes one thread at a time, so there is a
 * lock; a present that finds it taken lets its frame go rather than wait. */
#ifndef LAYER_CAPTURE_H
#define LAYER_CAPTURE_H

#include "layer/registry.h"

/* A pass that takes longer is on a hung GPU, where the game is better off going on. */
#define IDLE_TIMEOUT_NS (10 * LOOKBACK_SECOND)

/* For the `gpu` of a device. Its sources' Vulkan calls enter the chain below this layer. */
extern const struct gpu_api capture_api;

/* What the library needs to work on a device, likewise below this layer. */
lookback_vulkan_options capture_options(struct device *device, uint32_t family);

/* Waits until no pass on this device can still read an image. Any thread. */
void capture_wait_idle(const struct device *device);

/* Puts the sources' passes before the present. A failure becomes the swapchain's obstacle. Never
 * waits. */
void capture_present(const struct presented *presented, struct waits *waits);

#endif
