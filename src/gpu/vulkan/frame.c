#include "gpu/vulkan/frame.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "core/video.h"

#include <inttypes.h>

static const struct {
    VkFormat format;
    enum lb_storage storage;
} formats[] = {
    {VK_FORMAT_B8G8R8A8_UNORM, LB_STORAGE_UNORM},
    {VK_FORMAT_B8G8R8A8_SRGB, LB_STORAGE_SRGB},
    {VK_FORMAT_R8G8B8A8_UNORM, LB_STORAGE_UNORM},
    {VK_FORMAT_R8G8B8A8_SRGB, LB_STORAGE_SRGB},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, LB_STORAGE_UNORM},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, LB_STORAGE_SRGB},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, LB_STORAGE_UNORM},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, LB_STORAGE_UNORM},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, LB_STORAGE_FLOAT},
    {VK_FORMAT_R16G16B16A16_SFLOAT, LB_STORAGE_FLOAT},
    {VK_FORMAT_R16G16B16A16_UNORM, LB_STORAGE_UNORM},
};

uint32_t lb_vk_usable_formats(const struct lb_vk_device *vk)
{
    uint32_t usable = 0;
    for (size_t i = 0; i < LB_COUNT(formats); i++) {
        VkFormatProperties properties;
        vk->GetPhysicalDeviceFormatProperties(vk->physical, formats[i].format, &properties);
        if (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
            usable |= 1U << i;
    }
    return usable;
}

lookback_result lb_vk_check_image(VkFormat format, VkSampleCountFlagBits *samples,
                                  uint32_t usable_formats, enum lb_storage *storage)
{
    const uint32_t count = *samples = *samples ? *samples : VK_SAMPLE_COUNT_1_BIT;
    if (count > VK_SAMPLE_COUNT_64_BIT || count & (count - 1))
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "%u is not a Vulkan sample count.", count);
    for (size_t i = 0; i < LB_COUNT(formats); i++) {
        if (formats[i].format == format && usable_formats >> i & 1) {
            *storage = formats[i].storage;
            return LOOKBACK_OK;
        }
    }
    return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                   "VkFormat %d cannot be used on this device; choose an 8-bit, 10-bit or FP16 "
                   "RGBA format.",
                   (int)format);
}

lookback_result lb_vk_check_serial(uint64_t serial, uint64_t latest)
{
    if (serial < latest)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The serial %" PRIu64 " follows %" PRIu64 "; it must never go down.", serial,
                       latest);
    return LOOKBACK_OK;
}

lookback_result lb_vk_read_frame(struct lb_vk_frame *frame, const lookback_vulkan_frame *given,
                                 uint32_t usable_formats)
{
    lookback_vulkan_frame *copy = &frame->given;
    LB_TRY(lb_read_sized(copy, sizeof *copy, given, "lookback_vulkan_frame"));
    LB_TRY(lb_check_frame(copy->time_ns, (struct lb_size){copy->width, copy->height}, copy->flags));
    if (!copy->image)
        return LB_FAIL(LOOKBACK_ERROR_INVALID, "lookback_vulkan_frame.image is null.");
    if (!lb_vk_is_real_layout(copy->layout))
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "Set lookback_vulkan_frame.layout to the layout that the image is in.");
    if (!copy->view || copy->texture_count)
        copy->image_id = 0;
    LB_TRY(lb_vk_check_image(copy->format, &copy->samples, usable_formats, &frame->storage));
    LB_TRY(lb_check_reserved(copy->reserved, "lookback_vulkan_frame"));
    LB_TRY(lb_read_textures(frame->textures, copy->textures, copy->texture_count));
    frame->overlay = NULL;

    struct lb_picture unused;
    return lb_picture_set_color(&unused, frame->storage, copy->color, copy->white_nits,
                                copy->peak_nits);
}

bool lb_vk_same_but_for_time(const lookback_vulkan_frame *a, const lookback_vulkan_frame *b)
{
    return a->image_id == b->image_id && a->image == b->image && a->view == b->view &&
           a->flags == b->flags && a->format == b->format && a->width == b->width &&
           a->height == b->height && a->samples == b->samples && a->layout == b->layout &&
           a->color == b->color && a->white_nits == b->white_nits && a->peak_nits == b->peak_nits;
}

struct lb_picture lb_vk_picture(const struct lb_vk_frame *frame, struct lb_size clip)
{
    const lookback_vulkan_frame *given = &frame->given;
    struct lb_picture picture = lb_fit_picture((struct lb_size){given->width, given->height}, clip,
                                               given->flags & LOOKBACK_FRAME_BOTTOM_UP);
    lb_picture_set_color(&picture, frame->storage, given->color, given->white_nits,
                         given->peak_nits);
    picture.samples = given->samples;
    return picture;
}
