#include "layer/damage.h"

#include <string.h>

/* Of VK_EXT_swapchain_maintenance1, which older headers lack. */
enum { PRESENT_FENCE_INFO = 1000275001, PRESENT_MODE_INFO = 1000275003 };

/* Zero if it is unknown. */
static size_t size_of(const VkBaseInStructure *extension)
{
    switch ((int)extension->sType) {
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR:
        return sizeof(VkDeviceGroupPresentInfoKHR);
    case VK_STRUCTURE_TYPE_DISPLAY_PRESENT_INFO_KHR:
        return sizeof(VkDisplayPresentInfoKHR);
    case VK_STRUCTURE_TYPE_PRESENT_ID_KHR: /* each of these is a count and a pointer */
    case VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE:
    case PRESENT_FENCE_INFO:
    case PRESENT_MODE_INFO:
        return sizeof(VkPresentIdKHR);
    default:
        return 0;
    }
}

const void *damage_remove(const void *chain, union present_extension copies[MAX_PRESENT_EXTENSIONS])
{
    const VkBaseInStructure *head = NULL;
    const VkBaseInStructure **link = &head;
    int count = 0;
    for (const VkBaseInStructure *each = chain; each; each = each->pNext) {
        if (each->sType == VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR) {
            *link = each->pNext;
            return head;
        }
        if (count == MAX_PRESENT_EXTENSIONS || !size_of(each))
            break;
        memcpy(&copies[count], each, size_of(each));
        *link = &copies[count].base;
        link = &copies[count++].base.pNext;
    }
    return chain;
}
