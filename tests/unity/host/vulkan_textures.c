#include "vulkan_textures.h"

#include "journal.h"

#include <stdlib.h>
#include <string.h>

#define TRANSFERS (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

static const VkFormat formats[] = {
    [UNITY_HOST_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
    [UNITY_HOST_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
    [UNITY_HOST_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
    [UNITY_HOST_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
    [UNITY_HOST_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
};
static const VkImageSubresourceLayers first_layer = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};

/* A destroyed texture, or the way of some pixels to or from one, until its frame is safe. */
typedef struct garbage {
    struct garbage *next;
    uint64_t frame;
    vulkan_texture *own;
    vulkan_image bytes; /* R, G, B and A, which a blit converts */
    headless_buffer buffer;
} garbage;

static garbage *all_garbage;

static garbage *add_garbage(void)
{
    garbage *added = host_allocate(sizeof *added);
    *added = (garbage){all_garbage, frames.current};
    return all_garbage = added;
}

void vulkan_textures_collect(uint64_t frame)
{
    for (garbage **link = &all_garbage; *link;) {
        garbage *old = *link;
        if (old->frame > frame) {
            link = &old->next;
            continue;
        }
        if (old->own) {
            vkDestroyFramebuffer(frames.gpu.device, old->own->framebuffer, NULL);
            vkDestroyRenderPass(frames.gpu.device, old->own->pass, NULL);
            headless_image_destroy(&frames.gpu, &old->own->color.image);
            headless_image_destroy(&frames.gpu, &old->own->resolved.image);
            free(old->own);
        }
        headless_image_destroy(&frames.gpu, &old->bytes.image);
        headless_buffer_destroy(&frames.gpu, &old->buffer);
        *link = old->next;
        free(old);
    }
}

vulkan_image *vulkan_texture_sampled(const texture *image)
{
    vulkan_texture *own = image->own;
    return image->samples > 1 ? &own->resolved : &own->color;
}

void vulkan_image_use(vulkan_image *used, VkImageLayout layout, VkPipelineStageFlags stages,
                      VkAccessFlags access)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = used->access,
        .dstAccessMask = access,
        .oldLayout = used->image.layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = used->image.image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    vkCmdPipelineBarrier(frames.commands, used->stages, stages, 0, 0, NULL, 0, NULL, 1, &barrier);
    used->image.layout = used->actual_layout = layout;
    used->stages = stages;
    used->access = access;
}

static VkImage read_from(vulkan_image *used)
{
    frames_leave_pass();
    vulkan_image_use(used, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                     VK_ACCESS_TRANSFER_READ_BIT);
    return used->image.image;
}

static VkImage write_to(vulkan_image *used)
{
    frames_leave_pass();
    vulkan_image_use(used, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                     VK_ACCESS_TRANSFER_WRITE_BIT);
    return used->image.image;
}

/* ---- Making and destroying ---- */

static bool create_image(const headless_image_options *options, vulkan_image *made)
{
    made->usage = options->usage;
    made->stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
    return frames_check(headless_image_create(&frames.gpu, options, &made->image));
}

static bool create_pass(vulkan_texture *own)
{
    const headless_image *color = &own->color.image;
    const VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentDescription attachment = {
        .format = color->format,
        .samples = color->samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .initialLayout = reference.layout,
        .finalLayout = reference.layout,
    };
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments = &reference};
    const VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1, .pAttachments = &attachment,
                                         .subpassCount = 1, .pSubpasses = &subpass};
    headless *gpu = &frames.gpu;
    if (!headless_check(gpu, vkCreateRenderPass(gpu->device, &pass, NULL, &own->pass),
                        "create a render pass"))
        return false;
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = own->pass,
        .attachmentCount = 1,
        .pAttachments = &color->view,
        .width = color->width,
        .height = color->height,
        .layers = 1,
    };
    return headless_check(gpu, vkCreateFramebuffer(gpu->device, &info, NULL, &own->framebuffer),
                          "create a framebuffer");
}

bool vulkan_texture_create(texture *image)
{
    vulkan_texture *own = image->own = host_allocate(sizeof *own);
    /* Neither a swapchain's image nor a multisampled one can be sampled. */
    const VkImageUsageFlags drawn = TRANSFERS | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const headless_image_options plain = {image->width, image->height, formats[image->format],
                                          image->id ? drawn | VK_IMAGE_USAGE_SAMPLED_BIT : drawn};
    const headless_image_options multisampled = {image->width, image->height, plain.format, drawn,
                                                 (VkSampleCountFlagBits)image->samples};
    vulkan_image *sampled = vulkan_texture_sampled(image);
    if (!create_image(&plain, sampled) ||
        (image->samples > 1 && !create_image(&multisampled, &own->color)) ||
        !frames_check(create_pass(own))) {
        vulkan_texture_destroy(image);
        return false;
    }
    for (int i = 0; i < NATIVE_PLACES; i++)
        own->natives[i] = sampled->image.image;
    image->native = own->natives;
    return true;
}

void vulkan_texture_destroy(texture *image)
{
    add_garbage()->own = image->own;
}

void vulkan_texture_move_native(texture *image)
{
    vulkan_texture *own = image->own;
    image->native = &own->natives[((VkImage *)image->native - own->natives + 1) % NATIVE_PLACES];
}

/* ---- Pixels ---- */

static garbage *create_staging(const texture *image)
{
    const headless_image_options options = {
        image->width, image->height,
        texture_is_srgb(image) ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM, TRANSFERS};
    garbage *staging = add_garbage();
    const bool made =
        create_image(&options, &staging->bytes) &&
        frames_check(headless_buffer_create(
            &frames.gpu, texture_bytes(image),
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, &staging->buffer));
    return made ? staging : NULL;
}

static void blit(vulkan_image *from, vulkan_image *to)
{
    const VkOffset3D end = {(int32_t)to->image.width, (int32_t)to->image.height, 1};
    const VkImageBlit region = {first_layer, {{0}, end}, first_layer, {{0}, end}};
    vkCmdBlitImage(frames.commands, read_from(from), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                   write_to(to), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region,
                   VK_FILTER_NEAREST);
}

void vulkan_texture_fill(texture *image, const uint8_t *pixels)
{
    garbage *staging = create_staging(image);
    if (!staging)
        return;
    const VkBufferImageCopy region = {.imageSubresource = first_layer,
                                      .imageExtent = {image->width, image->height, 1}};
    memcpy(staging->buffer.data, pixels, texture_bytes(image));
    vkCmdCopyBufferToImage(frames.commands, staging->buffer.buffer, write_to(&staging->bytes),
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    blit(&staging->bytes, vulkan_texture_sampled(image));
}

void vulkan_texture_clear(texture *image, const uint8_t color[4])
{
    vulkan_texture *own = image->own;
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkClearColorValue value;
    texture_clear_value(image, color, value.float32);
    vkCmdClearColorImage(frames.commands, write_to(&own->color),
                         VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &value, 1, &whole);
    vulkan_texture_resolve(image);
}

void vulkan_texture_resolve(texture *image)
{
    vulkan_texture *own = image->own;
    const VkImageResolve region = {.srcSubresource = first_layer,
                                   .dstSubresource = first_layer,
                                   .extent = {image->width, image->height, 1}};
    if (image->samples > 1)
        vkCmdResolveImage(frames.commands, read_from(&own->color),
                          VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, write_to(&own->resolved),
                          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

void vulkan_texture_read(texture *image, uint8_t *pixels)
{
    garbage *staging = create_staging(image);
    if (!staging)
        return;
    const VkBufferImageCopy region = {.imageSubresource = first_layer,
                                      .imageExtent = {image->width, image->height, 1}};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vulkan_texture_resolve(image);
    blit(vulkan_texture_sampled(image), &staging->bytes);
    vkCmdCopyImageToBuffer(frames.commands, read_from(&staging->bytes),
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, staging->buffer.buffer, 1,
                           &region);
    vkCmdPipelineBarrier(frames.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    frames_finish();
    memcpy(pixels, staging->buffer.data, texture_bytes(image));
}
