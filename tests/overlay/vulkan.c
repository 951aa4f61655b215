/* What only the Vulkan compositor has: pipelines, subpasses, layouts and frames to report. */
#include "overlay/model.h"
#include "overlay/screen_vulkan.h"

#include <stdlib.h>
#include <string.h>

static int pipelines_built, pipelines_destroyed;
static bool out_of_device_memory;

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkGraphicsPipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *pipelines)
{
    pipelines_built += (int)count;
    return vkCreateGraphicsPipelines(device, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline(VkDevice device, VkPipeline pipeline,
                                                   const VkAllocationCallbacks *allocator)
{
    pipelines_destroyed += pipeline != VK_NULL_HANDLE;
    vkDestroyPipeline(device, pipeline, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDeviceMemory *memory)
{
    return out_of_device_memory ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                : vkAllocateMemory(device, info, allocator, memory);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc(VkDevice device, const char *name)
{
    if (!strcmp(name, "vkCreateGraphicsPipelines"))
        return (PFN_vkVoidFunction)create_pipelines;
    if (!strcmp(name, "vkDestroyPipeline"))
        return (PFN_vkVoidFunction)destroy_pipeline;
    if (!strcmp(name, "vkAllocateMemory"))
        return (PFN_vkVoidFunction)allocate_memory;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc(VkInstance instance,
                                                                  const char *name)
{
    return strcmp(name, "vkGetDeviceProcAddr") ? vkGetInstanceProcAddr(instance, name)
                                               : (PFN_vkVoidFunction)get_device_proc;
}

static vulkan_screen *vulkan;
static screen *on;
static scene *red;
static lookback_overlay *overlay;
static surface plain;

static int enter_with(vulkan_host *host, void **state)
{
    lookback_vulkan_options options = vulkan_host_options(host);
    options.get_instance_proc_addr = get_instance_proc;
    vulkan = vulkan_screen_create(host, &options);
    on = &vulkan->base;
    build_red_quarter(red = scene_create());
    overlay = scene_overlay(red);
    plain = surface_create(on, (surface){0}, false);
    pipelines_built = pipelines_destroyed = 0;
    return scratch_enter(state);
}

static int enter(void **state)
{
    return enter_with(vulkan_host_create(), state);
}

static int enter_vulkan_1_3(void **state)
{
    VkPhysicalDeviceVulkan13Features newest = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceFeatures2 features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newest, {.independentBlend = VK_TRUE}};
    return enter_with(vulkan_host_create_with(VK_API_VERSION_1_3, &features), state);
}

static int leave(void **state)
{
    on->destroy(on, &plain);
    on->close(on);
    lookback_overlay_release(overlay);
    scene_free(red);
    return scratch_leave(state);
}

#define vulkan_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)
#define vulkan_1_3_test(test) cmocka_unit_test_setup_teardown(test, enter_vulkan_1_3, leave)

static int pipelines_for_drawing(const surface *target)
{
    const int before = pipelines_built;
    check_ok(on->draw(on, target, overlay, NULL));
    check_surface_shows(on, target, red);
    return pipelines_built - before;
}

static void pipelines_are_kept_and_rebuilt_for_a_new_format_or_sample_count(void **state)
{
    (void)state;
    surface others[] = {surface_create(on, (surface){STORAGE_FLOAT}, false),
                        surface_create(on, (surface){.multisampled = true}, false)};
    assert_true(pipelines_for_drawing(&plain) > 0);
    assert_int_equal(pipelines_for_drawing(&plain), 0);
    assert_true(pipelines_for_drawing(&others[0]) > 0);

    const lookback_vulkan_target prepared = vulkan_target_of(&others[1]);
    const int before = pipelines_built;
    check_ok(lookback_vulkan_compositor_prepare(vulkan->compositor, &prepared));
    assert_true(pipelines_built > before);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pipelines_for_drawing(&others[1 - i]), 0);
        assert_int_equal(pipelines_for_drawing(&plain), 0);
        on->destroy(on, &others[1 - i]);
    }
}

static lookback_result draw_as(const lookback_vulkan_target *target)
{
    const lookback_result result =
        lookback_vulkan_compositor_draw(vulkan->compositor, overlay, target,
                                        vulkan_screen_begin_pass(vulkan, &plain), ++vulkan->serial);
    vkCmdEndRenderPass(vulkan->commands);
    return result;
}

static void old_pipelines_go_but_not_while_they_are_in_flight(void **state)
{
    (void)state;
    lookback_vulkan_target target = vulkan_target_of(&plain);
    for (target.generation = 1; target.generation <= 60; target.generation++) {
        check_ok(draw_as(&target));
        if (target.generation == 24)
            assert_int_equal(pipelines_destroyed, 0);
        if (target.generation >= 24)
            vulkan_screen_finish(vulkan);
    }
    assert_true(pipelines_built >= 60);
    assert_true(pipelines_destroyed >= pipelines_built / 2);
    check_surface_shows(on, &plain, red);
}

static void unreported_frames_are_refused_and_not_waited_for(void **state)
{
    (void)state;
    for (int i = 0; i < LOOKBACK_MAX_VULKAN_DRAWS; i++)
        check_ok(on->draw(on, &plain, overlay, NULL));
    check_error(on->draw(on, &plain, overlay, NULL), LOOKBACK_ERROR_BUSY, "finished");
    check_error(on->copy(on, &plain, &plain, (area){0}, 0), LOOKBACK_ERROR_BUSY, "finished");
    vulkan_screen_finish(vulkan);
    assert_int_equal(pipelines_for_drawing(&plain), 0);
}

static void a_discarded_frame_does_not_lose_its_images(void **state)
{
    (void)state;
    vulkan_screen_finish(vulkan);
    scene *built = scene_create();
    build_translucent_layers(built);
    check_ok(lookback_overlay_set(overlay, built->layers, built->layer_count));
    check_ok(on->draw(on, &plain, overlay, NULL));
    check_ok(on->copy(on, &plain, &plain, (area){0}, 0));
    check_vk(vkResetCommandBuffer(vulkan->commands, 0));
    vulkan->commands = VK_NULL_HANDLE;
    vulkan_screen_finish(vulkan);

    check_ok(on->draw(on, &plain, overlay, NULL));
    check_ok(on->copy(on, &plain, &plain, (area){0}, 0));
    check_surface_shows(on, &plain, built);
    scene_free(built);
}

static void it_draws_with_no_render_pass(void **state)
{
    (void)state;
    headless_image *image = &((vulkan_surface *)plain.native)->image;
    const VkRenderingAttachmentInfo attachment = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                  .imageView = image->view,
                                                  .imageLayout = image->layout};
    const VkRenderingInfo rendering = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {SCENE_WIDTH, SCENE_HEIGHT},
        .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    lookback_vulkan_target target = vulkan_target_of(&plain);
    target.render_pass = VK_NULL_HANDLE;
    VkCommandBuffer commands = vulkan_screen_commands(vulkan);
    headless_transition(commands, image, image->layout);
    vkCmdBeginRendering(commands, &rendering);
    check_ok(lookback_vulkan_compositor_draw(vulkan->compositor, overlay, &target, commands,
                                             ++vulkan->serial));
    vkCmdEndRendering(commands);
    check_surface_shows(on, &plain, red);
}

/* The second subpass has two colour attachments and a depth buffer, which would fail any test. */
static VkRenderPass create_pass_with_depth(VkDevice device, VkFormat color, VkFormat depth)
{
    const VkImageLayout drawable = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkImageLayout testable = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const VkAttachmentDescription attachments[] = {
        {.format = color, .samples = 1, .initialLayout = drawable, .finalLayout = drawable},
        {.format = depth,
         .samples = 1,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .initialLayout = testable,
         .finalLayout = testable},
        {.format = color, .samples = 1, .initialLayout = drawable, .finalLayout = drawable}};
    const VkSubpassDescription subpasses[] = {
        {0},
        {.colorAttachmentCount = 2,
         .pColorAttachments = (VkAttachmentReference[]){{0, drawable}, {2, drawable}},
         .pDepthStencilAttachment = &(VkAttachmentReference){1, testable}}};
    const VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 3, .pAttachments = attachments,
                                         .subpassCount = 2, .pSubpasses = subpasses};
    VkRenderPass pass;
    check_vk(vkCreateRenderPass(device, &info, NULL, &pass));
    return pass;
}

static void it_draws_into_the_first_attachment_of_a_later_subpass(void **state)
{
    (void)state;
    headless *gpu = &vulkan->host->gpu;
    headless_image *color = &((vulkan_surface *)plain.native)->image, depth;
    const headless_image_options options = {SCENE_WIDTH, SCENE_HEIGHT, VK_FORMAT_D16_UNORM,
                                            VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    check_gpu(vulkan->host, headless_image_create(gpu, &options, &depth));
    lookback_vulkan_target target = vulkan_target_of(&plain);
    target.render_pass = create_pass_with_depth(gpu->device, color->format, depth.format);
    target.subpass = 1;
    target.color_attachments = 2;
    surface second = surface_create(on, (surface){0}, false);
    headless_image *other = &((vulkan_surface *)second.native)->image;
    const VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = target.render_pass,
                                          .attachmentCount = 3,
                                          .pAttachments =
                                              (VkImageView[]){color->view, depth.view, other->view},
                                          .width = SCENE_WIDTH,
                                          .height = SCENE_HEIGHT,
                                          .layers = 1};
    static const VkClearValue clears[2];
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target.render_pass,
                                   .renderArea.extent = {SCENE_WIDTH, SCENE_HEIGHT},
                                   .clearValueCount = 2, .pClearValues = clears};
    check_vk(vkCreateFramebuffer(gpu->device, &info, NULL, &begin.framebuffer));

    VkCommandBuffer commands = vulkan_screen_commands(vulkan);
    headless_transition(commands, color, color->layout);
    headless_transition(commands, other, other->layout);
    headless_transition(commands, &depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{1, 2}, {3, 4}});
    check_ok(lookback_vulkan_compositor_draw(vulkan->compositor, overlay, &target, commands,
                                             ++vulkan->serial));
    vkCmdEndRenderPass(commands);
    check_surface_shows(on, &plain, red);
    red->layer_count = 0;
    check_surface_shows(on, &second, red);
    vkDestroyFramebuffer(gpu->device, begin.framebuffer, NULL);
    on->destroy(on, &second);
    vkDestroyRenderPass(gpu->device, target.render_pass, NULL);
    headless_image_destroy(gpu, &depth);
}

/* With no barrier of the test's between them, and with private textures of several sizes. */
static void copies_follow_each_other_in_any_layout(void **state)
{
    (void)state;
    static const VkImageLayout layouts[] = {
        VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    surface sources[COUNT_OF(layouts)];
    canvas *expected = surface_backdrop(&plain, false);
    for (int i = 0; i < (int)COUNT_OF(layouts); i++) {
        sources[i] = surface_create(on, (surface){.width = 20 + 4 * i, .height = 30}, true);
        headless_transition(vulkan->commands, &((vulkan_surface *)sources[i].native)->image,
                            layouts[i]);
        headless_transition(vulkan->commands, &((vulkan_surface *)plain.native)->image,
                            layouts[(i + 1) % COUNT_OF(layouts)]);
        canvas *copied = surface_backdrop(&sources[i], true);
        for (int row = 0; row < 2; row++) {
            const area where = {40 * i, 25 * row, sources[i].width, sources[i].height};
            check_ok(on->copy(on, &sources[i], &plain, where, 0));
            model_copy(expected, copied, where, false);
        }
        free(copied);
    }
    canvas *actual = on->read(on, &plain);
    check_canvas(actual, expected, 1);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        on->destroy(on, &sources[i]);
    free(expected);
    free(actual);
}

static void a_lack_of_device_memory_is_an_error_that_passes(void **state)
{
    (void)state;
    scene *built = scene_create();
    scene_add(built, LAYER(.image = scene_add_image(built, 1024, 1024, 0, patchwork),
                           .flags = LOOKBACK_LAYER_NEAREST));
    check_ok(lookback_overlay_set(overlay, built->layers, built->layer_count));
    out_of_device_memory = true;
    const lookback_result drawn = on->draw(on, &plain, overlay, NULL);
    const lookback_result copied = on->copy(on, &plain, &plain, (area){0, 0, 9, 9}, 0);
    out_of_device_memory = false;
    check_result(drawn, LOOKBACK_ERROR_NO_MEMORY);
    check_result(copied, LOOKBACK_ERROR_NO_MEMORY);
    check_ok(on->draw(on, &plain, overlay, NULL));
    check_ok(on->copy(on, &plain, &plain, (area){0}, 0));
    check_surface_shows(on, &plain, built);
    scene_free(built);
}

static void a_capture_that_cannot_draw_its_overlay_drops_the_frame(void **state)
{
    (void)state;
    game *running = game_start(NULL, OPTIONS(.overlay = overlay));
    vulkan_host *host = running->source = vulkan_host_create();
    running->kind = &vulkan_queue_source;
    lookback_vulkan_options options = vulkan_host_options(host);
    options.get_instance_proc_addr = get_instance_proc;
    check_ok(lookback_vulkan_create(running->recorder, &options, &host->source));
    game_play(running, 6);

    scene *built = scene_create();
    scene_add(built, LAYER(.image = scene_add_image(built, 512, 512, 0, patchwork), .width = 2,
                           .flags = LOOKBACK_LAYER_NEAREST));
    scene_add(built, LAYER(.shape = LOOKBACK_SHAPE_REDACTION, .width = GAME_WIDTH));
    check_ok(lookback_overlay_set(overlay, built->layers, built->layer_count));
    scene_free(built);
    uint8_t *pixels = game_draw(running);
    out_of_device_memory = true;
    const lookback_result result = game_show(running, (picture){pixels, GAME_WIDTH, GAME_HEIGHT});
    out_of_device_memory = false;
    free(pixels);
    check_result(result, LOOKBACK_ERROR_NO_MEMORY);
    game_play(running, 1);
    check_frames_add_up(running);
    running->errors_logged = 0;
    clip *saved = game_save(running, SAVE(.path = "clip.mp4"));
    game_end(running);
    assert_int_equal(saved->frame_count, 7);
    check_color(clip_last_frame(saved), frame_area(clip_last_frame(saved)), (rgb){0}, 2);
    clip_free(saved);
}

#define check_target_refused(field, value, result, cause)                                          \
    do {                                                                                           \
        lookback_vulkan_target target = vulkan_target_of(&plain);                                  \
        target.field = (value);                                                                    \
        check_error(draw_as(&target), result, cause);                                              \
    } while (0)

#define check_copy_refused(field, value, result, cause)                                            \
    do {                                                                                           \
        lookback_vulkan_copy copy = {sizeof copy, 0, vulkan_image_of(&plain),                      \
                                     vulkan_image_of(&plain)};                                     \
        copy.field = (value);                                                                      \
        check_error(lookback_vulkan_compositor_copy(vulkan->compositor, &copy, vulkan->commands,   \
                                                    vulkan->serial),                               \
                    result, cause);                                                                \
    } while (0)

static void bad_targets_and_copies_are_refused_and_record_nothing(void **state)
{
    (void)state;
    const lookback_result invalid = LOOKBACK_ERROR_INVALID;
    check_target_refused(struct_size, 0, invalid, "struct_size");
    check_target_refused(flags, 0x80, invalid, "flag");
    check_target_refused(format, VK_FORMAT_D16_UNORM, LOOKBACK_ERROR_UNSUPPORTED, "ormat");
    check_target_refused(samples, (VkSampleCountFlagBits)3, invalid, "sample");
    check_target_refused(width, 0, invalid, "0x132");
    check_target_refused(height, LOOKBACK_MAX_SOURCE_SIDE + 1, invalid, "16385");
    check_target_refused(color, (lookback_color)9, invalid, "olo");
    check_target_refused(white_nits, -1, invalid, "nits");
    check_target_refused(color_attachments, 9, invalid, "attachments");
    check_target_refused(texture_count, 1, invalid, "textures");
    check_copy_refused(struct_size, 0, invalid, "struct_size");
    check_copy_refused(flags, LOOKBACK_LAYER_LIT, invalid, "flag");
    check_copy_refused(source.image, VK_NULL_HANDLE, invalid, "image");
    check_copy_refused(source.layout, VK_IMAGE_LAYOUT_UNDEFINED, invalid, "layout");
    check_copy_refused(destination.width, 0, invalid, "0x132");
    check_copy_refused(destination.format, VK_FORMAT_R8_UINT, LOOKBACK_ERROR_UNSUPPORTED, "ormat");

    const lookback_vulkan_target target = vulkan_target_of(&plain);
    lookback_vulkan_compositor *compositor = vulkan->compositor;
    check_error(lookback_vulkan_compositor_draw(NULL, overlay, &target, vulkan->commands, 99),
                invalid, "compositor");
    check_error(lookback_vulkan_compositor_draw(compositor, NULL, &target, vulkan->commands, 99),
                invalid, "overlay");
    check_error(lookback_vulkan_compositor_draw(compositor, overlay, &target, NULL, 99), invalid,
                "commands");
    check_error(lookback_vulkan_compositor_copy(compositor, NULL, vulkan->commands, 99), invalid,
                "copy");
    check_error(lookback_vulkan_compositor_create(NULL, &compositor), invalid, "options");
    assert_null(compositor);
    lookback_vulkan_compositor_destroy(NULL);
    red->layer_count = 0;
    check_surface_shows(on, &plain, red);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        vulkan_test(pipelines_are_kept_and_rebuilt_for_a_new_format_or_sample_count),
        vulkan_test(old_pipelines_go_but_not_while_they_are_in_flight),
        vulkan_test(unreported_frames_are_refused_and_not_waited_for),
        vulkan_test(a_discarded_frame_does_not_lose_its_images),
        vulkan_1_3_test(it_draws_with_no_render_pass),
        vulkan_1_3_test(it_draws_into_the_first_attachment_of_a_later_subpass),
        vulkan_test(copies_follow_each_other_in_any_layout),
        vulkan_test(a_lack_of_device_memory_is_an_error_that_passes),
        vulkan_test(a_capture_that_cannot_draw_its_overlay_drops_the_frame),
        vulkan_test(bad_targets_and_copies_are_refused_and_record_nothing),
    };
    return run_test_program(argc, argv, tests);
}
