/* The fragment shader of an effect's step: a built-in one, or the host's. */
#ifndef LB_VULKAN_EFFECT_SHADER_H
#define LB_VULKAN_EFFECT_SHADER_H

#include "compose/effect_plan.h"
#include "gpu/vulkan/pipeline.h"

/* Checks the interface of the host's SPIR-V against a pass, and narrows the pass's slots to what
 * it declares. `*by_sample` says whether it runs for each sample of its own accord. */
lookback_result lb_vk_effect_inspect(struct lb_effect_chain *chain, uint32_t pass,
                                     bool sample_shading, bool *by_sample);

struct lb_vk_shader lb_vk_effect_shader(const struct lb_effect_chain *chain,
                                        const struct lb_effect_step *step);

#endif
