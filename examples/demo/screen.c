#include "demo/screen.h"

#define LAYOUT VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

static bool create_image(headless *gpu, VkExtent2D size, VkImageLayout layout,
                         headless_image *image)
{
    const headless_image_options options = {
        .width = size.width,
        .height = size.height,
        .format = VK_FORMAT_R8G8B8A8_SRGB,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    if (!headless_image_create(gpu, &options, image) || !headless_begin(gpu))
        return false;
    headless_transition(gpu->commands, image, layout);
    return headless_finish(gpu);
}

static bool create_render_pass(screen *window, headless *gpu)
{
    const VkAttachmentDescription attachment = {
        .format = window->picture->format,
        .samples = window->picture->samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .initialLayout = LAYOUT,
        .finalLayout = LAYOUT,
    };
    const VkAttachmentReference color = {0, LAYOUT};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    return headless_check(gpu, vkCreateRenderPass(gpu->device, &info, NULL, &window->render_pass),
                          "create a render pass");
}

static bool create_framebuffer(screen *window, headless *gpu)
{
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = window->render_pass,
        .attachmentCount = 1,
        .pAttachments = &window->picture->view,
        .width = window->picture->width,
        .height = window->picture->height,
        .layers = 1,
    };
    return headless_check(gpu, vkCreateFramebuffer(gpu->device, &info, NULL, &window->framebuffer),
                          "create a framebuffer");
}

bool screen_create(screen *window, headless *gpu, headless_image *picture, VkExtent2D shown,
                   VkExtent2D graded)
{
    *window = (screen){.picture = picture};
    return create_image(gpu, shown, LAYOUT, &window->shown) &&
           create_image(gpu, graded, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, &window->graded) &&
           create_render_pass(window, gpu) && create_framebuffer(window, gpu);
}

void screen_begin(screen *window, VkCommandBuffer commands)
{
    const VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = window->render_pass,
        .framebuffer = window->framebuffer,
        .renderArea.extent = {window->picture->width, window->picture->height},
    };
    headless_transition(commands, window->picture, LAYOUT);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
}

void screen_destroy(screen *window, headless *gpu)
{
    if (gpu->device) {
        vkDestroyFramebuffer(gpu->device, window->framebuffer, NULL);
        vkDestroyRenderPass(gpu->device, window->render_pass, NULL);
        headless_image_destroy(gpu, &window->shown);
        headless_image_destroy(gpu, &window->graded);
    }
    *window = (screen){0};
}
