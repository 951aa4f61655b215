/* The layer's choices of window, clip size, colour and spare queue, on a simulated clock. */
#include "agent/clip_size.h"
#include "agent/window_choice.h"
#include "layer/color.h"
#include "layer/damage.h"
#include "layer/spare_queue.h"
#include "support/test.h"

#define FRAME_NS (20 * LOOKBACK_MILLISECOND)

enum { LARGE = 1920 * 1080, SMALL = 320 * 200 };

static struct window_choice choice;
static int64_t now_ns;

static int start_afresh(void **state)
{
    (void)state;
    choice = (struct window_choice){0};
    now_ns = LOOKBACK_SECOND;
    return 0;
}

static struct window new_window(uint64_t area)
{
    static uint64_t surfaces;
    return (struct window){.surface = ++surfaces, .area = area, .created_ns = ++now_ns};
}

static bool present(struct window *window)
{
    now_ns += FRAME_NS;
    return window_choice_present(&choice, window, now_ns);
}

/* Presents the two in turn, or `watched` alone, and counts the frames of `watched` chosen. */
static int count_chosen(struct window *watched, struct window *other, int frames)
{
    int chosen = 0;
    while (frames--) {
        chosen += present(watched);
        if (other)
            present(other);
    }
    return chosen;
}

static void the_larger_window_wins_and_stays(void **state)
{
    (void)state;
    struct window tool = new_window(SMALL);
    struct window game = new_window(LARGE);
    assert_true(present(&tool));
    assert_in_range(count_chosen(&game, &tool, 50), 35, 40);
    assert_int_equal(count_chosen(&tool, &game, 500), 0);
}

static void equal_windows_do_not_alternate(void **state)
{
    (void)state;
    struct window first = new_window(LARGE);
    assert_true(present(&first));
    struct window second = new_window(LARGE);
    assert_int_equal(count_chosen(&second, &first, 500), 0);
    /* Nor when the other is five times as fast. */
    for (int i = 0; i < 50; i++) {
        assert_int_equal(count_chosen(&second, NULL, 5), 0);
        assert_true(present(&first));
    }
}

static void a_brief_or_rare_large_window_is_ignored(void **state)
{
    (void)state;
    struct window game = new_window(SMALL);
    assert_true(present(&game));
    struct window pop_up = new_window(LARGE);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(count_chosen(&pop_up, &game, 5), 0);
        assert_int_equal(count_chosen(&game, NULL, 50), 50);
    }
}

static void a_stall_changes_nothing(void **state)
{
    (void)state;
    struct window game = new_window(LARGE);
    struct window tool = new_window(SMALL);
    assert_int_equal(count_chosen(&game, &tool, 5), 5);
    now_ns += 60 * LOOKBACK_SECOND;
    assert_int_equal(count_chosen(&tool, &game, 5), 0);
}

static void a_recreated_swapchain_keeps_its_place(void **state)
{
    (void)state;
    struct window old = new_window(LARGE);
    struct window tool = new_window(SMALL);
    assert_true(present(&old));
    window_choice_close(&choice, &old);
    assert_false(present(&tool));
    struct window recreated = new_window(LARGE / 2);
    recreated.surface = old.surface;
    assert_int_equal(count_chosen(&recreated, &tool, 100), 100);
}

static void a_silent_window_is_given_up(void **state)
{
    (void)state;
    struct window leaked = new_window(LARGE);
    assert_true(present(&leaked));
    struct window same_size = new_window(LARGE);
    assert_int_equal(count_chosen(&same_size, NULL, 10), 9);
    struct window smaller = new_window(SMALL);
    assert_int_equal(count_chosen(&smaller, NULL, 150), 50);

    window_choice_close(&choice, &smaller);
    struct window next = new_window(SMALL);
    assert_true(present(&next));
}

static void clips_fit_full_hd(void **state)
{
    (void)state;
    static const struct size cases[][2] = {
        {{1280, 720}, {1280, 720}},  {{1281, 721}, {1280, 720}},  {{3840, 2160}, {1920, 1080}},
        {{5120, 1440}, {1920, 540}}, {{1080, 1920}, {606, 1080}}, {{1, 1}, {16, 16}},
        {{16384, 1}, {1920, 16}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(clip_size_for(cases[i][0]).width, cases[i][1].width);
        assert_int_equal(clip_size_for(cases[i][0]).height, cases[i][1].height);
    }
}

static void only_negligible_footage_is_restarted(void **state)
{
    (void)state;
    const struct size tiny = {16, 16};
    const struct size splash = {640, 360};
    const struct size game = {1920, 1080};
    const lookback_stats moment = {.fps = 30, .frames_captured = 7};
    const lookback_stats second = {.fps = 30, .frames_captured = 30};
    const lookback_stats minute = {.fps = 30, .frames_captured = 1800};
    assert_true(clip_size_is_false_start(&moment, splash, game));
    assert_true(clip_size_is_false_start(&moment, game, splash));
    assert_true(clip_size_is_false_start(&second, tiny, game));
    assert_false(clip_size_is_false_start(&moment, game, game));
    assert_false(clip_size_is_false_start(&moment, game, tiny));
    assert_false(clip_size_is_false_start(&second, splash, game));
    assert_false(clip_size_is_false_start(&minute, tiny, game));

    assert_true(clip_size_is_outgrown(splash, game));
    assert_false(clip_size_is_outgrown(game, splash));
    assert_false(clip_size_is_outgrown((struct size){1920, 1016}, game));
}

static void colour_spaces_are_mapped(void **state)
{
    (void)state;
    assert_int_equal(color_of_space(VK_COLOR_SPACE_SRGB_NONLINEAR_KHR), LOOKBACK_COLOR_SRGB);
    assert_int_equal(color_of_space(VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT), LOOKBACK_COLOR_SCRGB);
    assert_int_equal(color_of_space(VK_COLOR_SPACE_HDR10_ST2084_EXT), LOOKBACK_COLOR_PQ);
    assert_int_equal(color_of_space(VK_COLOR_SPACE_BT709_LINEAR_EXT), LOOKBACK_COLOR_LINEAR);
}

/* ---- The spare queue ---- */

enum {
    ALL = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
    COMPUTE = VK_QUEUE_COMPUTE_BIT,
    TRANSFER = VK_QUEUE_TRANSFER_BIT,
    FAMILIES = 3,
    NONE = -1,
};

static float priorities[MAX_QUEUES_IN_FAMILY + 1];

/* A game that presents, and takes this many queues of each family, listing the last first. */
static VkDeviceCreateInfo ask_for(const uint32_t taken[FAMILIES],
                                  VkDeviceQueueCreateInfo queues[FAMILIES])
{
    static const char *const extensions[] = {"VK_KHR_maintenance1", "VK_KHR_swapchain"};
    for (size_t i = 0; i < COUNT_OF(priorities); i++)
        priorities[i] = 1.0F / (float)(i + 1);
    VkDeviceCreateInfo info = {.pNext = priorities,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = COUNT_OF(extensions),
                               .ppEnabledExtensionNames = extensions};
    for (uint32_t family = FAMILIES; family--;) {
        if (taken[family])
            queues[info.queueCreateInfoCount++] = (VkDeviceQueueCreateInfo){
                VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                .queueCount = taken[family], .pQueuePriorities = priorities};
    }
    return info;
}

/* The game gets all that it asked for, and ours comes last in its family with the least priority.
 */
static void check_spare(const struct spare_queue *spare, const uint32_t taken[FAMILIES])
{
    uint32_t given[FAMILIES] = {0};
    for (uint32_t i = 0; i < spare->info.queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &spare->info.pQueueCreateInfos[i];
        const uint32_t family = queues->queueFamilyIndex;
        assert_int_equal(queues->sType, VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        assert_int_equal(given[family], 0);
        given[family] = queues->queueCount;
        for (uint32_t queue = 0; queue < queues->queueCount; queue++)
            assert_true(queues->pQueuePriorities[queue] ==
                        (queue < taken[family] ? priorities[queue] : 0));
    }
    for (uint32_t family = 0; family < FAMILIES; family++)
        assert_int_equal(given[family], taken[family] + (family == spare->family));
    assert_int_equal(spare->index, taken[spare->family]);
}

static void the_spare_queue_is_the_least_in_the_way(void **state)
{
    (void)state;
    static const struct {
        VkQueueFamilyProperties families[FAMILIES];
        uint32_t taken[FAMILIES];
        int expected;
    } cases[] = {
        {{{ALL, 1}}, {1}, NONE},
        {{{ALL, 1}, {TRANSFER, 2}}, {1}, NONE},
        {{{ALL, 1}, {COMPUTE, 4}}, {1, 4}, NONE},
        {{{ALL, 2}}, {1}, 0},
        {{{ALL, 16}, {TRANSFER, 2}, {COMPUTE, 8}}, {1}, 2},
        {{{ALL, 16}, {TRANSFER, 2}, {COMPUTE, 8}}, {2, 1, 3}, 2},
        {{{ALL, 16}, {TRANSFER, 2}, {COMPUTE, 8}}, {2, 1, 8}, 0},
        {{{ALL, 4}, {ALL, 1}}, {1}, 1},
        {{{ALL, 1}, {COMPUTE, 4}, {COMPUTE, 1}}, {1, 1}, 2},
        {{{ALL, 100}}, {MAX_QUEUES_IN_FAMILY}, 0},
        {{{ALL, 100}}, {MAX_QUEUES_IN_FAMILY + 1}, NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        VkDeviceQueueCreateInfo queues[FAMILIES];
        const VkDeviceCreateInfo asked = ask_for(cases[i].taken, queues);
        struct spare_queue spare;
        const bool added = spare_queue_add(&spare, &asked, cases[i].families, FAMILIES);
        const int family = added ? (int)spare.family : NONE;
        check(family == cases[i].expected, "it chose family %d", family);
        if (!added)
            continue;
        check_spare(&spare, cases[i].taken);
        assert_ptr_equal(spare.info.pNext, asked.pNext);
        assert_ptr_equal(spare.info.ppEnabledExtensionNames, asked.ppEnabledExtensionNames);
        for (uint32_t listed = 0; listed < asked.queueCreateInfoCount; listed++)
            assert_int_equal(queues[listed].queueCount,
                             cases[i].taken[queues[listed].queueFamilyIndex]);
    }
    forget_case();
}

static void special_families_and_devices_get_no_spare_queue(void **state)
{
    (void)state;
    const VkQueueFamilyProperties families[FAMILIES] = {{ALL, 2}, {COMPUTE, 2}};
    VkDeviceQueueCreateInfo queues[FAMILIES];
    VkDeviceCreateInfo asked = ask_for((const uint32_t[FAMILIES]){1, 1}, queues);
    struct spare_queue spare;

    asked.enabledExtensionCount--; /* no swapchain */
    assert_false(spare_queue_add(&spare, &asked, families, FAMILIES));
    asked.enabledExtensionCount++;

    const VkDeviceQueueGlobalPriorityCreateInfoEXT urgent = {0};
    queues[0].pNext = &urgent;
    assert_true(spare_queue_add(&spare, &asked, families, FAMILIES));
    assert_int_equal(spare.family, 0);
    assert_ptr_equal(spare.info.pQueueCreateInfos[0].pNext, &urgent);

    queues[1].flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT;
    assert_false(spare_queue_add(&spare, &asked, families, FAMILIES));
}

static void damage_is_taken_out_of_a_present_without_writing_to_it(void **state)
{
    (void)state;
    static const VkPresentIdKHR last = {VK_STRUCTURE_TYPE_PRESENT_ID_KHR};
    static const VkPresentRegionsKHR regions = {VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, &last};
    static const VkDeviceGroupPresentInfoKHR first = {
        VK_STRUCTURE_TYPE_DEVICE_GROUP_PRESENT_INFO_KHR, &regions,
        .mode = VK_DEVICE_GROUP_PRESENT_MODE_SUM_BIT_KHR};
    static const VkPresentIdKHR unknown = {VK_STRUCTURE_TYPE_MAX_ENUM, &regions};
    union present_extension copies[MAX_PRESENT_EXTENSIONS];
    assert_null(damage_remove(NULL, copies));
    assert_ptr_equal(damage_remove(&last, copies), &last);
    assert_ptr_equal(damage_remove(&regions, copies), &last);
    assert_ptr_equal(damage_remove(&unknown, copies), &unknown);
    const VkDeviceGroupPresentInfoKHR *copy = damage_remove(&first, copies);
    assert_int_equal(copy->mode, first.mode);
    assert_ptr_equal(copy->pNext, &last);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_larger_window_wins_and_stays, start_afresh),
        cmocka_unit_test_setup(equal_windows_do_not_alternate, start_afresh),
        cmocka_unit_test_setup(a_brief_or_rare_large_window_is_ignored, start_afresh),
        cmocka_unit_test_setup(a_stall_changes_nothing, start_afresh),
        cmocka_unit_test_setup(a_recreated_swapchain_keeps_its_place, start_afresh),
        cmocka_unit_test_setup(a_silent_window_is_given_up, start_afresh),
        cmocka_unit_test(clips_fit_full_hd),
        cmocka_unit_test(only_negligible_footage_is_restarted),
        cmocka_unit_test(colour_spaces_are_mapped),
        cmocka_unit_test(the_spare_queue_is_the_least_in_the_way),
        cmocka_unit_test(special_families_and_devices_get_no_spare_queue),
        cmocka_unit_test(damage_is_taken_out_of_a_present_without_writing_to_it),
    };
    return run_test_program(argc, argv, tests);
}
