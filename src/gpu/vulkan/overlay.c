#include "gpu/vulkan/overlay.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { ROW_BYTES = LB_TEXEL_ROW * 4, SMALLEST_LIST = 16 << 10 };
/* Every device takes a storage buffer of 2^27 bytes. */
enum { MOST_ROWS = (1 << 27) / ROW_BYTES };
enum { FIRST_BINDING = 2 };

/* Gives `held` a buffer that nothing reads. A list's is used again, and the others that are done
 * with are destroyed. */
static lookback_result replace(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                               struct lb_vk_held_buffer *held, size_t size, struct lb_vk_turn turn)
{
    if (held->buffer && !LB_PUSH(&overlay->earlier, *held))
        return LB_OUT_OF_MEMORY();
    const bool for_list = held == &overlay->cells;
    *held = (struct lb_vk_held_buffer){NULL, for_list ? LB_MAX(2 * size, SMALLEST_LIST) : size,
                                       .for_list = for_list};
    size_t kept = 0;
    for (size_t i = 0; i < overlay->earlier.count; i++) {
        const struct lb_vk_held_buffer old = overlay->earlier.items[i];
        const bool idle = old.last_use < turn.first_unfinished;
        if (idle && (!old.for_list || (for_list && old.size < size)))
            lb_vk_buffer_destroy(vk, old.buffer);
        else if (idle && for_list && !held->buffer)
            *held = old;
        else
            overlay->earlier.items[kept++] = old;
    }
    overlay->earlier.count = kept;
    return held->buffer ? LOOKBACK_OK
                        : lb_vk_buffer_create(vk, held->size, LB_VK_FOR_WRITING, &held->buffer);
}

static lookback_result upload(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                              struct lb_vk_turn turn)
{
    struct lb_heap *heap = &overlay->heap;
    bool moved;
    LB_TRY(lb_heap_place(heap, &overlay->list, turn.first_unfinished, MOST_ROWS, &moved));
    if (moved)
        LB_TRY(replace(overlay, vk, &overlay->texels, (size_t)heap->rows * ROW_BYTES, turn));
    for (size_t i = 0; i < heap->entries.count; i++) {
        struct lb_heap_entry *entry = &heap->entries.items[i];
        if (entry->pending)
            memcpy((uint8_t *)overlay->texels.buffer->mapped + (size_t)entry->first_row * ROW_BYTES,
                   entry->pending->rgba,
                   (size_t)entry->pending->width * entry->pending->height * 4);
        entry->pending = NULL;
    }
    const size_t size = overlay->list.words.count * sizeof(uint32_t);
    LB_TRY(replace(overlay, vk, &overlay->cells, size, turn));
    memcpy(overlay->cells.buffer->mapped, overlay->list.words.items, size);
    return LOOKBACK_OK;
}

lookback_result lb_vk_overlay_update(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                                     const struct lb_scene *scene, const struct lb_view *view,
                                     struct lb_vk_turn turn)
{
    lookback_result result = lb_draw_list_build(&overlay->list, scene, view);
    LB_TRY(result);
    if (!overlay->list.triangle_count)
        return LOOKBACK_SKIPPED;
    if (result == LOOKBACK_OK && (result = upload(overlay, vk, turn)) < 0) {
        overlay->list.scene_revision = 0;
        lb_heap_forget(&overlay->heap);
        return result;
    }
    overlay->cells.last_use = overlay->texels.last_use = overlay->heap.latest_serial = turn.serial;
    return LOOKBACK_OK;
}

void lb_vk_overlay_destroy(struct lb_vk_overlay *overlay, const struct lb_vk_device *vk)
{
    for (size_t i = 0; i < overlay->earlier.count; i++)
        lb_vk_buffer_destroy(vk, overlay->earlier.items[i].buffer);
    lb_vk_buffer_destroy(vk, overlay->cells.buffer);
    lb_vk_buffer_destroy(vk, overlay->texels.buffer);
    free(overlay->earlier.items);
    lb_heap_free(&overlay->heap);
    lb_draw_list_free(&overlay->list);
}

void lb_vk_overlay_layout(VkDescriptorSetLayoutBinding bindings[LB_VK_OVERLAY_BINDINGS],
                          VkShaderStageFlags stages, VkSampler sampler,
                          VkSampler room[LOOKBACK_MAX_TEXTURES])
{
    for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++)
        room[i] = sampler;
    for (uint32_t i = 0; i < LB_VK_OVERLAY_BUFFERS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            FIRST_BINDING + i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages, NULL};
    bindings[LB_VK_OVERLAY_BUFFERS] = (VkDescriptorSetLayoutBinding){
        FIRST_BINDING + LB_VK_OVERLAY_BUFFERS, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        LOOKBACK_MAX_TEXTURES, stages, room};
}

/* `images` may be null. */
static void write_set(const struct lb_vk_device *vk, VkDescriptorSet set,
                      const VkDescriptorBufferInfo *buffers, const VkDescriptorImageInfo *images)
{
    VkDescriptorSetLayoutBinding bindings[LB_VK_OVERLAY_BINDINGS];
    VkWriteDescriptorSet writes[LB_VK_OVERLAY_BINDINGS];
    lb_vk_overlay_layout(bindings, 0, VK_NULL_HANDLE, (VkSampler[LOOKBACK_MAX_TEXTURES]){0});
    for (size_t i = 0; i < LB_VK_OVERLAY_BINDINGS; i++)
        writes[i] = (VkWriteDescriptorSet){
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = bindings[i].binding,
            .descriptorCount = bindings[i].descriptorCount,
            .descriptorType = bindings[i].descriptorType,
            .pImageInfo = images,
            .pBufferInfo = &buffers[i % LB_VK_OVERLAY_BUFFERS],
        };
    vk->UpdateDescriptorSets(vk->handle, images ? LB_VK_OVERLAY_BINDINGS : LB_VK_OVERLAY_BUFFERS,
                             writes, 0, NULL);
}

void lb_vk_overlay_bind(const struct lb_vk_overlay *overlay, const struct lb_vk_device *vk,
                        VkDescriptorSet set, VkSampler sampler,
                        const lookback_texture textures[LOOKBACK_MAX_TEXTURES],
                        const VkDescriptorImageInfo *stand_in)
{
    VkDescriptorImageInfo images[LOOKBACK_MAX_TEXTURES];
    const uint32_t shown = overlay->list.shown_textures;
    for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++) {
        images[i] = (VkDescriptorImageInfo){sampler, .imageLayout =
                                                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        memcpy(&images[i].imageView, &textures[i].handle, sizeof textures[i].handle);
        if (shown >> i & 1)
            stand_in = &images[i];
    }
    for (size_t i = 0; stand_in && i < LOOKBACK_MAX_TEXTURES; i++)
        if (!(shown >> i & 1))
            images[i] = *stand_in;

    const VkDescriptorBufferInfo buffers[] = {{overlay->cells.buffer->handle, 0, VK_WHOLE_SIZE},
                                              {overlay->texels.buffer->handle, 0, VK_WHOLE_SIZE}};
    write_set(vk, set, buffers, stand_in ? images : NULL);
}

void lb_vk_overlay_unbind(const struct lb_vk_device *vk, VkDescriptorSet set,
                          const VkDescriptorBufferInfo *buffer, const VkDescriptorImageInfo *image)
{
    const VkDescriptorBufferInfo buffers[LB_VK_OVERLAY_BUFFERS] = {*buffer, *buffer};
    VkDescriptorImageInfo images[LOOKBACK_MAX_TEXTURES];
    for (size_t i = 0; i < LOOKBACK_MAX_TEXTURES; i++)
        images[i] = *image;
    write_set(vk, set, buffers, images);
}
