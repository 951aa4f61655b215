#include "gpu/vulkan/effects.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "compose/effect_report.h"
#include "gpu/vulkan/effect_shader.h"
#include "gpu/vulkan/graphics.h"

#include "lb_effect_cover_spirv.spv.h"

#include <stdlib.h>

static lookback_result check_store(const struct lb_vk_device *vk,
                                   const VkPhysicalDeviceLimits *limits,
                                   const struct lb_effect_image *image)
{
    if (image->size.width > LB_MIN(limits->maxFramebufferWidth, limits->maxImageDimension2D) ||
        image->size.height > LB_MIN(limits->maxFramebufferHeight, limits->maxImageDimension2D))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "%ux%u is too large for this device.",
                       image->size.width, image->size.height);
    if (!(image->samples & limits->framebufferColorSampleCounts &
          limits->sampledImageColorSampleCounts))
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED, "This device has no images with %u samples.",
                       image->samples);
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    VkFormatProperties properties;
    vk->GetPhysicalDeviceFormatProperties(vk->physical, lb_vk_effect_format(image->format),
                                          &properties);
    if ((properties.optimalTilingFeatures & needed) != needed)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "This device cannot draw into lookback_effect_format %d.",
                       (int)image->format);
    return LOOKBACK_OK;
}

static lookback_result make_plan(lookback_vulkan_effects *effects)
{
    const struct lb_vk_device *vk = &effects->vk;
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(vk->physical, &properties);
    const VkPhysicalDeviceLimits *limits = &properties.limits;
    /* maxColorAttachments is for one subpass, and each has only one. */
    const struct lb_effect_limits ours = {
        .method = "Vulkan subpasses of one colour attachment each",
        .fetched = LB_MIN(limits->maxPerStageDescriptorInputAttachments, LB_EFFECT_SLOTS),
    };
    LB_TRY(lb_effect_plan(&effects->plan, &effects->chain, ours));
    for (uint32_t i = 0; i < effects->plan.store_count; i++)
        LB_TRY(check_store(vk, limits, &effects->plan.stores[i].image));
    return lb_effect_report(&effects->report, &effects->chain, &effects->plan);
}

static lookback_result create_images(lookback_vulkan_effects *effects)
{
    for (uint32_t i = effects->chain.lent_count; i < effects->plan.store_count; i++) {
        const struct lb_effect_store *store = &effects->plan.stores[i];
        struct lb_vk_image *image = &effects->images[i];
        const VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                        VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                                        (store->transient ? VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
                                                          : VK_IMAGE_USAGE_SAMPLED_BIT);
        LB_TRY(lb_vk_image_create(&effects->vk, store->image.size,
                                  lb_vk_effect_format(store->image.format), store->image.samples,
                                  usage, image));
        effects->report.memory_bytes += image->bytes;
        effects->report.lazy_bytes += image->lazy ? image->bytes : 0;
    }
    const VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    return LB_VK(&effects->vk, CreateSampler, &sampler, NULL, &effects->sampler);
}

static lookback_result create_step(lookback_vulkan_effects *effects, uint32_t group_index,
                                   uint32_t index, bool by_sample)
{
    const struct lb_effect_group *group = &effects->plan.groups[group_index];
    const struct lb_effect_step *planned = &effects->plan.steps[index];
    struct lb_vk_effect_step *step = &effects->steps[index];
    VkDescriptorSetLayoutBinding bindings[LB_EFFECT_SLOTS];
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++)
        bindings[slot] = (VkDescriptorSetLayoutBinding){
            slot, lb_vk_effect_descriptor(planned->sources[slot]), planned->sources[slot].used,
            VK_SHADER_STAGE_FRAGMENT_BIT};
    LB_TRY(lb_vk_create_layouts(&effects->vk, bindings, LB_COUNT(bindings),
                                sizeof(struct lb_effect_constants), &step->set_layout,
                                &step->layout));

    step->draws = by_sample ? 1 : group->samples;
    for (uint32_t sample = 0; sample < step->draws; sample++) {
        const VkSampleMask mask = 1U << sample;
        const struct lb_vk_graphics wanted = {
            .layout = step->layout,
            .vertex = {lb_effect_cover_spirv, sizeof lb_effect_cover_spirv},
            .fragment = lb_vk_effect_shader(&effects->chain, planned),
            .render_pass = effects->passes[group_index].handle,
            .subpass = index - group->first,
            .color_attachments = 1,
            .samples = group->samples,
            .sample_mask = step->draws > 1 ? &mask : NULL,
        };
        LB_TRY(lb_vk_create_graphics(&effects->vk, &wanted, &step->pipelines[sample]));
    }
    return LOOKBACK_OK;
}

static lookback_result build(lookback_vulkan_effects *effects, bool sample_shading,
                             const lookback_effect_chain *chain)
{
    LB_TRY(lb_effect_read_chain(&effects->chain, chain));
    bool by_sample[LB_EFFECT_PASSES] = {0};
    for (uint32_t i = 0; i < effects->chain.pass_count; i++)
        if (effects->chain.passes[i].effect == LOOKBACK_EFFECT_SHADER)
            LB_TRY(lb_vk_effect_inspect(&effects->chain, i, sample_shading, &by_sample[i]));
    LB_TRY(make_plan(effects));
    LB_TRY(create_images(effects));

    const struct lb_effect_plan *plan = &effects->plan;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        const struct lb_effect_group *group = &plan->groups[i];
        LB_TRY(lb_vk_effect_pass_create(&effects->vk, plan, group, &effects->passes[i]));
        for (uint32_t step = group->first; step < group->end; step++)
            LB_TRY(create_step(effects, i, step, by_sample[plan->steps[step].pass]));
    }
    return LOOKBACK_OK;
}

lookback_result lookback_vulkan_effects_create(const lookback_vulkan_options *options,
                                               const VkPhysicalDeviceFeatures *enabled,
                                               const lookback_effect_chain *chain,
                                               lookback_vulkan_effects **effects)
{
    LB_REQUIRE(effects);
    *effects = NULL;
    LB_REQUIRE(options);
    LB_REQUIRE(chain);
    lookback_vulkan_options copy;
    LB_TRY(lb_read_sized(&copy, sizeof copy, options, "lookback_vulkan_options"));
    struct lb_vk_device vk = {0};
    LB_TRY(lb_vk_load(&vk, &copy, VK_QUEUE_GRAPHICS_BIT));

    lookback_vulkan_effects *made = calloc(1, sizeof *made);
    if (!made)
        return LB_OUT_OF_MEMORY();
    made->vk = vk;
    const lookback_result result = build(made, enabled && enabled->sampleRateShading, chain);
    if (result == LOOKBACK_OK)
        *effects = made;
    else
        lookback_vulkan_effects_destroy(made);
    return result;
}

void lookback_vulkan_effects_destroy(lookback_vulkan_effects *effects)
{
    if (!effects)
        return;
    const struct lb_vk_device *vk = &effects->vk;
    for (uint32_t i = 0; i < effects->plan.step_count; i++) {
        const struct lb_vk_effect_step *step = &effects->steps[i];
        for (uint32_t draw = 0; draw < step->draws; draw++)
            vk->DestroyPipeline(vk->handle, step->pipelines[draw], NULL);
        vk->DestroyPipelineLayout(vk->handle, step->layout, NULL);
        vk->DestroyDescriptorSetLayout(vk->handle, step->set_layout, NULL);
    }
    for (uint32_t i = 0; i < effects->plan.group_count; i++)
        vk->DestroyRenderPass(vk->handle, effects->passes[i].handle, NULL);
    for (uint32_t i = 0; i < effects->plan.store_count; i++)
        lb_vk_image_destroy(vk, &effects->images[i]);
    vk->DestroySampler(vk->handle, effects->sampler, NULL);
    free((char *)effects->report.text);
    free(effects);
}

lookback_result lookback_vulkan_effects_get_plan(const lookback_vulkan_effects *effects,
                                                 lookback_effect_plan *plan)
{
    LB_REQUIRE(effects);
    return lb_write_sized(plan, &effects->report, sizeof effects->report, "lookback_effect_plan");
}
