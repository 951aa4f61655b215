#include "gpu/vulkan/pass.h"

#include "base/numbers.h"
#include "gpu/planes.h"
#include "gpu/vulkan/overlay.h"
#include "gpu/vulkan/pipeline.h"

#include <string.h>

#include "lb_around_multisampled_spirv.spv.h"
#include "lb_around_spirv.spv.h"
#include "lb_capture_multisampled_spirv.spv.h"
#include "lb_capture_spirv.spv.h"
#include "lb_tiles_multisampled_spirv.spv.h"
#include "lb_tiles_multisampled_textured_spirv.spv.h"
#include "lb_tiles_spirv.spv.h"

struct lb_capture_constants {
    struct lb_picture picture;
    uint32_t offsets[4], pitches[4];
    uint32_t size[2], last_pixel[2];
};

#define SHADER(name)                                                                               \
    {                                                                                              \
        lb_##name##_spirv, sizeof lb_##name##_spirv                                                \
    }

static const struct variant {
    struct lb_vk_shader shader;
    VkBool32 scaled, encoded; /* its specialisation constants */
} variants[LB_PASS_VARIANTS] = {
    [LB_PASS_PLAIN] = {SHADER(capture), .encoded = VK_TRUE},
    [LB_PASS_UNSCALED] = {SHADER(capture), .scaled = VK_FALSE},
    [LB_PASS_SCALED] = {SHADER(capture), .scaled = VK_TRUE},
    [LB_PASS_MULTISAMPLED_UNSCALED] = {SHADER(capture_multisampled), .scaled = VK_FALSE},
    [LB_PASS_MULTISAMPLED_SCALED] = {SHADER(capture_multisampled), .scaled = VK_TRUE},
    [LB_PASS_AROUND + LB_PASS_PLAIN] = {SHADER(around), .encoded = VK_TRUE},
    [LB_PASS_AROUND + LB_PASS_UNSCALED] = {SHADER(around), .scaled = VK_FALSE},
    [LB_PASS_AROUND + LB_PASS_SCALED] = {SHADER(around), .scaled = VK_TRUE},
    [LB_PASS_AROUND +
        LB_PASS_MULTISAMPLED_UNSCALED] = {SHADER(around_multisampled), .scaled = VK_FALSE},
    [LB_PASS_AROUND +
        LB_PASS_MULTISAMPLED_SCALED] = {SHADER(around_multisampled), .scaled = VK_TRUE},
    [LB_PASS_TILES] = {SHADER(tiles)},
    [LB_PASS_TILES_MULTISAMPLED] = {SHADER(tiles_multisampled)},
    [LB_PASS_TILES_MULTISAMPLED_TEXTURED] = {SHADER(tiles_multisampled_textured)},
};

enum { OWN_BINDINGS = 2 };

static lookback_result create_layouts(struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                                      bool overlaid)
{
    const VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    LB_TRY(LB_VK(vk, CreateSampler, &sampler, NULL, &pass->sampler));

    VkDescriptorSetLayoutBinding bindings[OWN_BINDINGS + LB_VK_OVERLAY_BINDINGS] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT,
         &pass->sampler},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    VkSampler samplers[LOOKBACK_MAX_TEXTURES];
    lb_vk_overlay_layout(bindings + OWN_BINDINGS, VK_SHADER_STAGE_COMPUTE_BIT, pass->sampler,
                         samplers);
    return lb_vk_create_layouts(vk, bindings, overlaid ? LB_COUNT(bindings) : OWN_BINDINGS,
                                sizeof(struct lb_capture_constants), &pass->set_layout,
                                &pass->layout);
}

lookback_result lb_vk_pass_create(struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                                  bool overlaid)
{
    pass->overlaid = overlaid;
    LB_TRY(create_layouts(pass, vk, overlaid));
    for (size_t i = 0; i < (overlaid ? LB_PASS_VARIANTS : LB_PASS_AROUND); i++) {
        const uint32_t constants[] = {variants[i].scaled, variants[i].encoded};
        LB_TRY(lb_vk_create_pipeline(vk, pass->layout, variants[i].shader, constants,
                                     LB_COUNT(constants), &pass->pipelines[i]));
    }
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, LB_PASS_BINDINGS * (1 + LOOKBACK_MAX_TEXTURES)},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, LB_PASS_BINDINGS * (1 + LB_VK_OVERLAY_BUFFERS)},
    };
    LB_TRY(lb_vk_create_sets(vk, pass->set_layout, sizes, LB_COUNT(sizes), &pass->descriptor_pool,
                             LB_PASS_BINDINGS, pass->sets));
    return lb_vk_stopwatch_create(&pass->stopwatch, vk, &vk->family, 2 * LB_PASS_BINDINGS);
}

void lb_vk_pass_destroy(struct lb_vk_pass *pass, const struct lb_vk_device *vk)
{
    lb_vk_stopwatch_destroy(&pass->stopwatch, vk);
    vk->DestroyDescriptorPool(vk->handle, pass->descriptor_pool, NULL);
    for (size_t i = 0; i < LB_PASS_VARIANTS; i++)
        vk->DestroyPipeline(vk->handle, pass->pipelines[i], NULL);
    vk->DestroyPipelineLayout(vk->handle, pass->layout, NULL);
    vk->DestroyDescriptorSetLayout(vk->handle, pass->set_layout, NULL);
    vk->DestroySampler(vk->handle, pass->sampler, NULL);
}

static enum lb_pass_variant choose_variant(const struct lb_picture *picture,
                                           const struct lb_vk_frame *frame)
{
    const bool unscaled = lb_picture_is_unscaled(picture);
    const bool plain = lb_picture_is_plain(picture, frame->storage);
    if (picture->samples > 1)
        return unscaled ? LB_PASS_MULTISAMPLED_UNSCALED : LB_PASS_MULTISAMPLED_SCALED;
    return plain ? LB_PASS_PLAIN : unscaled ? LB_PASS_UNSCALED : LB_PASS_SCALED;
}

static void bind_resources(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                           VkDescriptorSet set, const struct lb_vk_frame *frame,
                           const VkDescriptorImageInfo *image, const struct lb_surface *surface)
{
    const struct lb_vk_buffer *planes = surface->native;
    const VkDescriptorBufferInfo buffer = {planes->handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = 0,
         .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = image},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = 1,
         .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &buffer},
    };
    vk->UpdateDescriptorSets(vk->handle, LB_COUNT(writes), writes, 0, NULL);
    if (frame->overlay)
        lb_vk_overlay_bind(frame->overlay, vk, set, pass->sampler, frame->textures, image);
    else if (pass->overlaid)
        lb_vk_overlay_unbind(vk, set, &buffer, image);
}

static void dispatch_tiles(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                           VkCommandBuffer commands, const struct lb_vk_frame *frame)
{
    const struct lb_draw_list *list = &frame->overlay->list;
    const enum lb_pass_variant multisampled =
        list->shown_textures ? LB_PASS_TILES_MULTISAMPLED_TEXTURED : LB_PASS_TILES_MULTISAMPLED;
    const struct lb_size groups = lb_tiles_groups(list);
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                        pass->pipelines[frame->given.samples > 1 ? multisampled : LB_PASS_TILES]);
    vk->CmdDispatch(commands, groups.width, groups.height, 1);
    /* The next dispatch writes other bytes, but a validation layer cannot know that. */
    const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_SHADER_WRITE_BIT};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &written, 0, NULL, 0, NULL);
}

static void dispatch(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                     VkCommandBuffer commands, unsigned binding, const struct lb_vk_frame *frame,
                     const struct lb_surface *surface)
{
    const uint32_t unit = surface->kind == LB_SURFACE_VULKAN_NV12 ? 16 : 1;
    const uint32_t width = (uint32_t)lb_align_up(surface->width, unit);
    const uint32_t height = (uint32_t)lb_align_up(surface->height, unit);
    struct lb_capture_constants constants = {
        .picture = lb_vk_picture(frame, (struct lb_size){surface->width, surface->height}),
        .size = {width, height},
        .last_pixel = {surface->width - 1, surface->height - 1},
    };
    memcpy(constants.offsets, surface->offsets, sizeof surface->offsets);
    memcpy(constants.pitches, surface->pitches, sizeof surface->pitches);

    vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pass->layout, 0, 1,
                              &pass->sets[binding], 0, NULL);
    vk->CmdPushConstants(commands, pass->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
                         &constants);

    lb_vk_stopwatch_start(&pass->stopwatch, vk, commands, 2 * binding, 2);
    if (frame->overlay)
        dispatch_tiles(pass, vk, commands, frame);
    const size_t variant =
        choose_variant(&constants.picture, frame) + (frame->overlay ? LB_PASS_AROUND : 0);
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pass->pipelines[variant]);
    const struct lb_size groups = lb_planes_groups(surface, (struct lb_size){width, height});
    vk->CmdDispatch(commands, groups.width, groups.height, 1);
    lb_vk_stopwatch_mark(&pass->stopwatch, vk, commands, 2 * binding + 1);
}

void lb_vk_pass_record(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                       VkCommandBuffer commands, unsigned binding, const struct lb_vk_frame *frame,
                       const struct lb_surface *surface)
{
    const VkImageLayout host_layout = frame->given.layout;
    const VkImageLayout read_layout = host_layout == VK_IMAGE_LAYOUT_GENERAL
                                          ? host_layout
                                          : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const VkDescriptorImageInfo image = {pass->sampler, .imageView = frame->given.view,
                                         .imageLayout = read_layout};
    bind_resources(pass, vk, pass->sets[binding], frame, &image, surface);

    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
        .oldLayout = host_layout,
        .newLayout = read_layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = frame->given.image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);

    dispatch(pass, vk, commands, binding, frame, surface);

    const VkMemoryBarrier to_encoder = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_HOST_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
    };
    barrier.srcAccessMask = 0;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = read_layout;
    barrier.newLayout = host_layout;
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                           &to_encoder, 0, NULL, 1, &barrier);
}

int64_t lb_vk_pass_time_ns(const struct lb_vk_pass *pass, const struct lb_vk_device *vk,
                           unsigned binding)
{
    return lb_vk_stopwatch_ns(&pass->stopwatch, vk, 2 * binding);
}
