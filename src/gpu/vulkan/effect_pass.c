#include "gpu/vulkan/effect_pass.h"

#include <stdlib.h>

struct description {
    VkAttachmentDescription attachments[LB_EFFECT_STORES];
    VkSubpassDescription subpasses[LB_EFFECT_PASSES];
    struct {
        VkAttachmentReference inputs[LB_EFFECT_SLOTS], output;
        uint32_t preserved[LB_EFFECT_STORES];
        uint64_t used; /* a bit for each attachment */
    } of[LB_EFFECT_PASSES];
    uint32_t dependency_count;
    VkSubpassDependency dependencies[LB_EFFECT_PASSES * (LB_EFFECT_PASSES + 1) / 2];
};

VkFormat lb_vk_effect_format(lookback_effect_format format)
{
    static const VkFormat formats[] = {
        [LOOKBACK_EFFECT_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [LOOKBACK_EFFECT_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [LOOKBACK_EFFECT_FORMAT_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
        [LOOKBACK_EFFECT_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
        [LOOKBACK_EFFECT_FORMAT_RGB10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        [LOOKBACK_EFFECT_FORMAT_BGR10A2] = VK_FORMAT_A2R10G10B10_UNORM_PACK32,
        [LOOKBACK_EFFECT_FORMAT_RG11B10F] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        [LOOKBACK_EFFECT_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
    };
    return formats[format];
}

static VkAttachmentReference use(struct description *all, uint32_t subpass, uint32_t attachment,
                                 VkImageLayout layout)
{
    VkAttachmentDescription *described = &all->attachments[attachment];
    if (!described->initialLayout)
        described->initialLayout = layout;
    described->finalLayout = layout;
    all->of[subpass].used |= UINT64_C(1) << attachment;
    return (VkAttachmentReference){attachment, layout};
}

static void describe_subpass(struct description *all, uint32_t subpass,
                             const struct lb_effect_step *step)
{
    VkSubpassDescription *described = &all->subpasses[subpass];
    VkAttachmentReference *inputs = all->of[subpass].inputs;
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
        inputs[slot].attachment = VK_ATTACHMENT_UNUSED;
        if (!step->sources[slot].fetched)
            continue;
        inputs[slot] = use(all, subpass, step->sources[slot].attachment,
                           VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        described->inputAttachmentCount = slot + 1;
    }
    all->of[subpass].output =
        use(all, subpass, step->output, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    described->pInputAttachments = inputs;
    described->colorAttachmentCount = 1;
    described->pColorAttachments = &all->of[subpass].output;
    described->pPreserveAttachments = all->of[subpass].preserved;
}

/* A subpass loses each attachment that it neither uses nor preserves. */
static void preserve(struct description *all, const struct lb_effect_group *group,
                     const struct lb_effect_step *steps, uint32_t attachment)
{
    const uint64_t bit = UINT64_C(1) << attachment;
    uint32_t first_use = 0;
    while (!(all->of[first_use].used & bit))
        first_use++;
    bool needed = group->attachments[attachment].kept;
    for (uint32_t i = group->end - group->first; i-- > first_use;) {
        if (all->of[i].used & bit)
            needed = steps[i].output != attachment;
        else if (needed)
            all->of[i].preserved[all->subpasses[i].preserveAttachmentCount++] = attachment;
    }
}

static void depend(struct description *all, uint32_t earlier, uint32_t later)
{
    all->dependencies[all->dependency_count++] = (VkSubpassDependency){
        .srcSubpass = earlier,
        .dstSubpass = later,
        .srcStageMask = LB_VK_EFFECT_STAGES,
        .dstStageMask = LB_VK_EFFECT_STAGES,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = LB_VK_EFFECT_ATTACHMENT_ACCESS,
        /* This is what lets a tile go through every subpass before the next tile starts. */
        .dependencyFlags = earlier == VK_SUBPASS_EXTERNAL ? 0 : VK_DEPENDENCY_BY_REGION_BIT,
    };
}

static void describe(struct description *all, const struct lb_effect_plan *plan,
                     const struct lb_effect_group *group)
{
    const struct lb_effect_step *steps = &plan->steps[group->first];
    uint64_t seen = 0;
    for (uint32_t i = 0; i < group->end - group->first; i++) {
        describe_subpass(all, i, &steps[i]);
        if (all->of[i].used & ~seen)
            depend(all, VK_SUBPASS_EXTERNAL, i);
        seen |= all->of[i].used;
        /* Each attachment's latest user is enough, since dependencies form chains. */
        uint64_t open = all->of[i].used;
        for (uint32_t earlier = i; earlier-- > 0; open &= ~all->of[earlier].used)
            if (all->of[earlier].used & open)
                depend(all, earlier, i);
    }
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const struct lb_effect_attachment attachment = group->attachments[i];
        const struct lb_effect_store *store = &plan->stores[attachment.store];
        VkAttachmentDescription *described = &all->attachments[i];
        described->format = lb_vk_effect_format(store->image.format);
        described->samples = group->samples;
        described->loadOp =
            attachment.loaded ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        described->storeOp =
            attachment.kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE;
        described->stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        described->stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
        if (store->transient)
            described->initialLayout = VK_IMAGE_LAYOUT_UNDEFINED;
        preserve(all, group, steps, i);
    }
}

lookback_result lb_vk_effect_pass_create(const struct lb_vk_device *vk,
                                         const struct lb_effect_plan *plan,
                                         const struct lb_effect_group *group,
                                         struct lb_vk_effect_pass *pass)
{
    struct description *all = calloc(1, sizeof *all);
    if (!all)
        return LB_OUT_OF_MEMORY();
    describe(all, plan, group);
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        pass->before[i] = all->attachments[i].initialLayout;
        pass->after[i] = all->attachments[i].finalLayout;
    }
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = group->attachment_count,
        .pAttachments = all->attachments,
        .subpassCount = group->end - group->first,
        .pSubpasses = all->subpasses,
        .dependencyCount = all->dependency_count,
        .pDependencies = all->dependencies,
    };
    const lookback_result result = LB_VK(vk, CreateRenderPass, &info, NULL, &pass->handle);
    free(all);
    return result;
}
