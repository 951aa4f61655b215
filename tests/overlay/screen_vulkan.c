#include "overlay/screen_vulkan.h"

#include <stdlib.h>

static const VkFormat formats[STORAGE_COUNT] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB,
                                                VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                                VK_FORMAT_R16G16B16A16_SFLOAT};
static const VkImageLayout drawable = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
static const VkImageSubresourceLayers first_layer = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};

VkCommandBuffer vulkan_screen_commands(vulkan_screen *self)
{
    if (!self->commands)
        self->commands = vulkan_host_begin(self->host);
    return self->commands;
}

void vulkan_screen_finish(vulkan_screen *self)
{
    if (self->commands)
        vulkan_host_finish(self->host);
    self->commands = VK_NULL_HANDLE;
    lookback_vulkan_compositor_finished(self->compositor, self->serial);
    const int messages = atomic_exchange(&self->host->messages, 0);
    check(messages == 0, "the validation layer gave %d messages", messages);
}

static headless_image create_image(vulkan_host *host, const surface *target, VkFormat format,
                                   bool multisampled)
{
    const headless_image_options options = {
        target->width, target->height, format,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
            VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
        multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT};
    headless_image image;
    check_gpu(host, headless_image_create(&host->gpu, &options, &image));
    return image;
}

VkCommandBuffer vulkan_screen_begin_pass(vulkan_screen *self, const surface *target)
{
    vulkan_surface *native = target->native;
    VkCommandBuffer commands = vulkan_screen_commands(self);
    headless_transition(commands, &native->image, drawable);
    const VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, .renderPass = native->pass,
        .framebuffer = native->framebuffer, .renderArea.extent = {target->width, target->height}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    return commands;
}

static void create(screen *base, surface *target, bool translucent)
{
    vulkan_screen *self = (vulkan_screen *)base;
    vulkan_surface *native = target->native = must_allocate(sizeof *native);
    native->image =
        create_image(self->host, target, formats[target->storage], target->multisampled);
    const VkAttachmentDescription attachment = {.format = native->image.format,
                                                .samples = native->image.samples,
                                                .initialLayout = drawable,
                                                .finalLayout = drawable};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &(VkAttachmentReference){0, drawable}};
    const VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1, .pAttachments = &attachment,
                                         .subpassCount = 1, .pSubpasses = &subpass};
    check_vk(vkCreateRenderPass(self->host->gpu.device, &pass, NULL, &native->pass));
    const VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = native->pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &native->image.view,
                                                 .width = target->width,
                                                 .height = target->height,
                                                 .layers = 1};
    check_vk(vkCreateFramebuffer(self->host->gpu.device, &framebuffer, NULL, &native->framebuffer));

    VkCommandBuffer commands = vulkan_screen_begin_pass(self, target);
    for (int i = 0; i < BACKDROP_CELLS; i++) {
        const backdrop_cell cell = backdrop_cell_of(i, target->width, target->height, translucent);
        const area where = surface_area(target, cell.where);
        VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT};
        for (int c = 0; c < 4; c++)
            clear.clearValue.color.float32[c] = (float)cell.rgba[c];
        const VkClearRect rectangle = {{{where.x, where.y}, {where.width, where.height}}, 0, 1};
        vkCmdClearAttachments(commands, 1, &clear, 1, &rectangle);
    }
    vkCmdEndRenderPass(commands);
}

static void destroy(screen *base, surface *target)
{
    vulkan_screen *self = (vulkan_screen *)base;
    vulkan_surface *native = target->native;
    vulkan_screen_finish(self);
    vkDestroyFramebuffer(self->host->gpu.device, native->framebuffer, NULL);
    vkDestroyRenderPass(self->host->gpu.device, native->pass, NULL);
    headless_image_destroy(&self->host->gpu, &native->image);
    free(native);
}

/* Resolves if `from` is multisampled, and otherwise converts. */
static void transfer(VkCommandBuffer commands, headless_image *from, headless_image *to)
{
    headless_transition(commands, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    headless_transition(commands, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkOffset3D end = {(int32_t)from->width, (int32_t)from->height, 1};
    const VkImageResolve resolve = {first_layer, {0}, first_layer, {0}, {end.x, end.y, 1}};
    const VkImageBlit blit = {first_layer, {{0}, end}, first_layer, {{0}, end}};
    if (from->samples > 1)
        vkCmdResolveImage(commands, from->image, from->layout, to->image, to->layout, 1, &resolve);
    else
        vkCmdBlitImage(commands, from->image, from->layout, to->image, to->layout, 1, &blit,
                       VK_FILTER_NEAREST);
}

static canvas *read_back(screen *base, const surface *target)
{
    vulkan_screen *self = (vulkan_screen *)base;
    vulkan_host *host = self->host;
    headless_image *image = &((vulkan_surface *)target->native)->image;
    headless_image resolved = create_image(host, target, image->format, false);
    headless_image floats = create_image(host, target, VK_FORMAT_R32G32B32A32_SFLOAT, false);
    headless_buffer buffer;
    check_gpu(host,
              headless_buffer_create(&host->gpu, sizeof(float[4]) * image->width * image->height,
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT, &buffer));
    VkCommandBuffer commands = vulkan_screen_commands(self);
    if (target->multisampled)
        transfer(commands, image, &resolved);
    transfer(commands, target->multisampled ? &resolved : image, &floats);
    headless_transition(commands, &floats, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = {.imageSubresource = first_layer,
                                      .imageExtent = {image->width, image->height, 1}};
    vkCmdCopyImageToBuffer(commands, floats.image, floats.layout, buffer.buffer, 1, &region);
    vulkan_screen_finish(self);

    canvas *made = surface_canvas(target, buffer.data);
    headless_buffer_destroy(&host->gpu, &buffer);
    headless_image_destroy(&host->gpu, &floats);
    headless_image_destroy(&host->gpu, &resolved);
    return made;
}

vulkan_loan vulkan_lend(vulkan_host *host, const scene *built)
{
    vulkan_loan loan = {.count = built->texture_count};
    for (uint32_t i = 0; i < loan.count; i++) {
        const bitmap *texture = &built->textures[i];
        const bool srgb = texture->flags & LOOKBACK_TEXTURE_LINEAR;
        if (texture->rgba)
            loan.images[i] = vulkan_host_upload(
                host, srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM, texture->width,
                texture->height, texture->rgba, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        loan.textures[i] = (lookback_texture){(uint64_t)loan.images[i].view, loan.images[i].width,
                                              loan.images[i].height, texture->flags};
    }
    return loan;
}

void vulkan_take_back(vulkan_host *host, vulkan_loan *loan)
{
    for (uint32_t i = 0; i < loan->count; i++)
        headless_image_destroy(&host->gpu, &loan->images[i]);
}

lookback_vulkan_target vulkan_target_of(const surface *target)
{
    const vulkan_surface *native = target->native;
    return (lookback_vulkan_target){.struct_size = sizeof(lookback_vulkan_target),
                                    .flags = target->bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0,
                                    .render_pass = native->pass,
                                    .format = native->image.format,
                                    .samples = target->multisampled ? native->image.samples : 0,
                                    .width = target->width,
                                    .height = target->height,
                                    .color = target->color,
                                    .white_nits = target->white_nits};
}

static lookback_result draw(screen *base, const surface *target, lookback_overlay *overlay,
                            const scene *built)
{
    vulkan_screen *self = (vulkan_screen *)base;
    const bool lends = built && built->texture_count;
    if (lends)
        vulkan_screen_finish(self);
    vulkan_loan loan = lends ? vulkan_lend(self->host, built) : (vulkan_loan){0};
    lookback_vulkan_target described = vulkan_target_of(target);
    described.textures = loan.textures;
    described.texture_count = loan.count;

    VkCommandBuffer commands = vulkan_screen_begin_pass(self, target);
    const lookback_result result = lookback_vulkan_compositor_draw(
        self->compositor, overlay, &described, commands, ++self->serial);
    vkCmdEndRenderPass(commands);
    if (lends)
        vulkan_screen_finish(self);
    vulkan_take_back(self->host, &loan);
    return result;
}

lookback_vulkan_image vulkan_image_of(const surface *target)
{
    const headless_image *image = &((const vulkan_surface *)target->native)->image;
    return (lookback_vulkan_image){image->image,
                                   image->format,
                                   image->samples,
                                   image->width,
                                   image->height,
                                   image->layout,
                                   target->bottom_up ? LOOKBACK_FRAME_BOTTOM_UP : 0};
}

static lookback_result copy(screen *base, const surface *source, const surface *destination,
                            area where, uint32_t flags)
{
    vulkan_screen *self = (vulkan_screen *)base;
    const lookback_vulkan_copy described = {sizeof described,
                                            flags,
                                            vulkan_image_of(source),
                                            vulkan_image_of(destination),
                                            where.x,
                                            where.y,
                                            where.width,
                                            where.height};
    return lookback_vulkan_compositor_copy(self->compositor, &described,
                                           vulkan_screen_commands(self), ++self->serial);
}

static void close_screen(screen *base)
{
    vulkan_screen *self = (vulkan_screen *)base;
    vulkan_screen_finish(self);
    lookback_vulkan_compositor_destroy(self->compositor);
    vulkan_host_destroy(self->host);
    free(self);
}

vulkan_screen *vulkan_screen_create(vulkan_host *host, const lookback_vulkan_options *options)
{
    vulkan_screen *self = must_allocate(sizeof *self);
    self->base = (screen){"Vulkan", close_screen, create, destroy, read_back, draw, copy};
    self->host = host;
    const lookback_vulkan_options usual = vulkan_host_options(host);
    check_ok(lookback_vulkan_compositor_create(options ? options : &usual, &self->compositor));
    return self;
}

screen *vulkan_screen_open(void)
{
    return &vulkan_screen_create(vulkan_host_create(), NULL)->base;
}
