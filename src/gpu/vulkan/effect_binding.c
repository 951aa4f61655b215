/* A chain with the host's images, and the commands that run it. */
#include "gpu/vulkan/effects.h"

#include "base/numbers.h"
#include "gpu/vulkan/graphics.h"

#include <stdlib.h>

/* Constant once bound. */
struct lookback_vulkan_effect_binding {
    const lookback_vulkan_effects *effects;
    lookback_vulkan_effect_image stores[LB_EFFECT_STORES];
    VkImageView own_views[LB_EFFECT_IMAGES];
    VkFramebuffer framebuffers[LB_EFFECT_PASSES]; /* by group */
    VkDescriptorPool pools[LB_EFFECT_PASSES];     /* by step */
    VkDescriptorSet sets[LB_EFFECT_PASSES];
};

static bool has_contents(VkImageLayout layout)
{
    return layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_PREINITIALIZED;
}

static lookback_result borrow(lookback_vulkan_effect_binding *binding, uint32_t index,
                              lookback_vulkan_effect_image image)
{
    const struct lb_effect_store *store = &binding->effects->plan.stores[index];
    if (!image.image)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "Image %u is null.", index + 1);
    for (uint32_t other = 0; other < index; other++)
        if (binding->stores[other].image == image.image)
            return lb_effect_refuse_same(other, index);
    if (!image.final_layout)
        image.final_layout = image.layout;
    if (store->is_read && !has_contents(image.layout))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The chain reads image %u; set its `layout` to the one that it is in.",
                       index + 1);
    if (!has_contents(image.final_layout))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "Set the `final_layout` of image %u to the one to leave it in.", index + 1);
    if (!image.view) {
        LB_TRY(lb_vk_create_view(&binding->effects->vk, image.image,
                                 lb_vk_effect_format(store->image.format),
                                 &binding->own_views[index]));
        image.view = binding->own_views[index];
    }
    binding->stores[index] = image;
    return LOOKBACK_OK;
}

static lookback_result create_framebuffer(lookback_vulkan_effect_binding *binding, uint32_t index)
{
    const lookback_vulkan_effects *effects = binding->effects;
    const struct lb_effect_group *group = &effects->plan.groups[index];
    VkImageView views[LB_EFFECT_STORES];
    for (uint32_t i = 0; i < group->attachment_count; i++)
        views[i] = binding->stores[group->attachments[i].store].view;
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = effects->passes[index].handle,
        .attachmentCount = group->attachment_count,
        .pAttachments = views,
        .width = group->size.width,
        .height = group->size.height,
        .layers = 1,
    };
    return LB_VK(&effects->vk, CreateFramebuffer, &info, NULL, &binding->framebuffers[index]);
}

static lookback_result create_set(lookback_vulkan_effect_binding *binding, uint32_t step)
{
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, LB_EFFECT_SLOTS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, LB_EFFECT_SLOTS}};
    const lookback_vulkan_effects *effects = binding->effects;
    const struct lb_vk_device *vk = &effects->vk;
    LB_TRY(lb_vk_create_sets(vk, effects->steps[step].set_layout, sizes, LB_COUNT(sizes),
                             &binding->pools[step], 1, &binding->sets[step]));
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
        const struct lb_effect_source source = effects->plan.steps[step].sources[slot];
        if (!source.used)
            continue;
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = binding->sets[step],
            .dstBinding = slot,
            .descriptorCount = 1,
            .descriptorType = lb_vk_effect_descriptor(source),
            .pImageInfo =
                &(VkDescriptorImageInfo){effects->sampler, binding->stores[source.store].view,
                                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        };
        vk->UpdateDescriptorSets(vk->handle, 1, &write, 0, NULL);
    }
    return LOOKBACK_OK;
}

static lookback_result build(lookback_vulkan_effect_binding *binding,
                             const lookback_vulkan_effect_image *images)
{
    const lookback_vulkan_effects *effects = binding->effects;
    for (uint32_t i = 0; i < effects->chain.lent_count; i++)
        LB_TRY(borrow(binding, i, images[i]));
    for (uint32_t i = effects->chain.lent_count; i < effects->plan.store_count; i++)
        binding->stores[i] =
            (lookback_vulkan_effect_image){effects->images[i].handle, effects->images[i].view};
    for (uint32_t i = 0; i < effects->plan.group_count; i++)
        LB_TRY(create_framebuffer(binding, i));
    for (uint32_t i = 0; i < effects->plan.step_count; i++)
        LB_TRY(create_set(binding, i));
    return LOOKBACK_OK;
}

lookback_result lookback_vulkan_effects_bind(const lookback_vulkan_effects *effects,
                                             const lookback_vulkan_effect_image *images,
                                             uint32_t count,
                                             lookback_vulkan_effect_binding **binding)
{
    LB_REQUIRE(binding);
    *binding = NULL;
    LB_REQUIRE(effects);
    LB_REQUIRE(images);
    LB_TRY(lb_effect_check_lent(&effects->chain, count));
    lookback_vulkan_effect_binding *made = calloc(1, sizeof *made);
    if (!made)
        return LB_OUT_OF_MEMORY();
    made->effects = effects;
    const lookback_result result = build(made, images);
    if (result == LOOKBACK_OK)
        *binding = made;
    else
        lookback_vulkan_effects_unbind(made);
    return result;
}

void lookback_vulkan_effects_unbind(lookback_vulkan_effect_binding *binding)
{
    if (!binding)
        return;
    const lookback_vulkan_effects *effects = binding->effects;
    const struct lb_vk_device *vk = &effects->vk;
    for (uint32_t i = 0; i < effects->plan.step_count; i++)
        vk->DestroyDescriptorPool(vk->handle, binding->pools[i], NULL);
    for (uint32_t i = 0; i < effects->plan.group_count; i++)
        vk->DestroyFramebuffer(vk->handle, binding->framebuffers[i], NULL);
    for (uint32_t i = 0; i < effects->chain.lent_count; i++)
        vk->DestroyImageView(vk->handle, binding->own_views[i], NULL);
    free(binding);
}

/* ---- Recording ---- */

struct recording {
    const lookback_vulkan_effect_binding *binding;
    VkCommandBuffer commands;
    struct lb_effect_constants constants[LB_EFFECT_PASSES];
    struct lb_vk_access latest[LB_EFFECT_STORES];
};

static struct lb_vk_access as_attachment(VkImageLayout layout)
{
    return (struct lb_vk_access){layout, LB_VK_EFFECT_STAGES, LB_VK_EFFECT_ATTACHMENT_ACCESS};
}

static void move(struct recording *recording, uint32_t store, struct lb_vk_access next)
{
    lb_vk_image_barrier(&recording->binding->effects->vk, recording->commands,
                        recording->binding->stores[store].image, recording->latest[store], next);
    recording->latest[store] = next;
}

static void prepare_images(struct recording *recording, uint32_t index)
{
    static const struct lb_vk_access sampling = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                                 VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                                 VK_ACCESS_SHADER_READ_BIT};
    const lookback_vulkan_effects *effects = recording->binding->effects;
    const struct lb_effect_group *group = &effects->plan.groups[index];
    const struct lb_vk_effect_pass *pass = &effects->passes[index];
    for (uint32_t store = 0; store < effects->plan.store_count; store++)
        if (group->samples_store[store] && recording->latest[store].access != sampling.access)
            move(recording, store, sampling);
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const uint32_t store = group->attachments[i].store;
        if (effects->plan.stores[store].transient)
            continue;
        if (!group->attachments[i].loaded)
            recording->latest[store].layout = VK_IMAGE_LAYOUT_UNDEFINED;
        move(recording, store, as_attachment(pass->before[i]));
        recording->latest[store].layout = pass->after[i];
    }
}

static void draw(struct recording *recording, uint32_t index)
{
    const lookback_vulkan_effects *effects = recording->binding->effects;
    const struct lb_vk_device *vk = &effects->vk;
    const struct lb_vk_effect_step *step = &effects->steps[index];
    struct lb_effect_constants *constants = &recording->constants[effects->plan.steps[index].pass];
    VkCommandBuffer commands = recording->commands;
    vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, step->layout, 0, 1,
                              &recording->binding->sets[index], 0, NULL);
    for (uint32_t sample = 0; sample < step->draws; sample++) {
        constants->sample = (float)sample;
        vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, step->pipelines[sample]);
        vk->CmdPushConstants(commands, step->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0,
                             sizeof *constants, constants);
        vk->CmdDraw(commands, 3, 1, 0, 0);
    }
}

static void run_group(struct recording *recording, uint32_t index)
{
    const lookback_vulkan_effects *effects = recording->binding->effects;
    const struct lb_vk_device *vk = &effects->vk;
    const struct lb_effect_group *group = &effects->plan.groups[index];
    const VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = effects->passes[index].handle,
        .framebuffer = recording->binding->framebuffers[index],
        .renderArea.extent = {group->size.width, group->size.height},
    };
    prepare_images(recording, index);
    vk->CmdBeginRenderPass(recording->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    lb_vk_cover(vk, recording->commands, group->size);
    for (uint32_t step = group->first; step < group->end; step++) {
        if (step > group->first)
            vk->CmdNextSubpass(recording->commands, VK_SUBPASS_CONTENTS_INLINE);
        draw(recording, step);
    }
    vk->CmdEndRenderPass(recording->commands);
}

lookback_result lookback_vulkan_effects_record(const lookback_vulkan_effect_binding *binding,
                                               const lookback_effect_run *run,
                                               VkCommandBuffer commands)
{
    LB_REQUIRE(binding);
    LB_REQUIRE(commands);
    const lookback_vulkan_effects *effects = binding->effects;
    struct recording recording = {binding, commands};
    LB_TRY(lb_effect_read_run(&effects->chain, run, recording.constants));

    /* The run before may still be using an intermediate. */
    for (uint32_t i = 0; i < effects->plan.store_count; i++)
        recording.latest[i] = i < effects->chain.lent_count
                                  ? lb_vk_host_access(binding->stores[i].layout)
                                  : as_attachment(VK_IMAGE_LAYOUT_UNDEFINED);
    for (uint32_t i = 0; i < effects->plan.group_count; i++)
        run_group(&recording, i);
    for (uint32_t i = 0; i < effects->chain.lent_count; i++)
        move(&recording, i, lb_vk_host_access(binding->stores[i].final_layout));
    return LOOKBACK_OK;
}
