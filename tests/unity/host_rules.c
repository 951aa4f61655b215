/* The stand-in itself: it behaves as Unity is documented to, and catches each broken rule. */
#include "rig/opengl_readings.h"
#include "support/fixture.h"
#include "unity/host_checks.h"
#include "unity/wrong_plugin.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, BYTES = SIDE * SIDE * 4 };

#define VK(name) ((PFN_vk##name)instance.get_instance_proc_addr(instance.instance, "vk" #name))

static wrong_plugin_state *plugin;
static shared_instance instance;
static void *native, *destroyed;
static recording_state seen;

static void start(unity_host_renderer renderer, uint32_t flags)
{
    if (!unity_host_symbol("wrong_plugin"))
        host_load("test-wrong-plugin.so");
    plugin = unity_host_symbol("wrong_plugin");
    host_start(renderer, flags);
    native = unity_host_native_texture(host_texture(SIDE, SIDE, UNITY_HOST_RGBA8, 1));
    const uint32_t doomed = host_texture(SIDE, SIDE, UNITY_HOST_RGBA8, 1);
    destroyed = unity_host_native_texture(doomed);
    unity_host_destroy_texture(doomed);
    if (renderer == UNITY_HOST_VULKAN)
        instance = plugin->vulkan->instance();
}

typedef struct deed {
    void (*act)(void);
    int event;
    const char *rule; /* part of what the host says */
} deed;

static void on_event(int event_id, void *data)
{
    (void)event_id;
    ((const deed *)data)->act();
}

static void run(int event, void (*act)(void))
{
    deed done = {act};
    unity_host_issue_event(on_event, plugin->first_event + event, &done);
    unity_host_wait();
}

static void check_caught(const deed *deeds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        describe_case("deed %zu", i);
        run(deeds[i].event, deeds[i].act);
        check_broken_rule(deeds[i].rule);
        unity_host_end_frame();
        unity_host_wait();
        check_no_broken_rule();
    }
}

/* ---- Deeds on Vulkan ---- */

static VkCommandBuffer commands(void)
{
    plugin->vulkan->get_recording_state(&seen, QUEUE_DONT_CARE);
    return seen.commands;
}

static VkImage access_for(void *texture, VkImageLayout layout, VkAccessFlags access)
{
    shared_image image = {0};
    plugin->vulkan->access_texture(texture, NULL, layout, VK_PIPELINE_STAGE_TRANSFER_BIT, access,
                                   ACCESS_BARRIER, &image);
    return image.image;
}

static VkImage access_to_write(void *texture)
{
    return access_for(texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_ACCESS_TRANSFER_WRITE_BIT);
}

static void paint(VkCommandBuffer into, VkImage image)
{
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    const PFN_vkCmdClearColorImage clear = VK(CmdClearColorImage);
    clear(into, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
          &(VkClearColorValue){.float32 = {1, 0, 1, 1}}, 1, &whole);
}

static void paint_properly(void)
{
    VkImage image = access_to_write(native);
    paint(commands(), image);
}

static void paint_with_stale_state(void)
{
    VkCommandBuffer early = commands();
    paint(early, access_to_write(native));
}

static void paint_twice_with_no_barrier(void)
{
    VkImage image = access_to_write(native);
    paint(commands(), image);
    paint(commands(), image);
}

static void change_layout(VkImage image)
{
    const VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const PFN_vkCmdPipelineBarrier record = VK(CmdPipelineBarrier);
    record(commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
           NULL, 0, NULL, 1, &barrier);
}

static void *access_on_this_thread(void *texture)
{
    access_to_write(texture);
    return NULL;
}

static void access_on_another_thread(void)
{
    pthread_t other;
    if (pthread_create(&other, NULL, access_on_this_thread, native) == 0)
        pthread_join(other, NULL);
}

/* A function of one statement. */
#define DEED(name, statement)                                                                      \
    static void name(void)                                                                         \
    {                                                                                              \
        statement;                                                                                 \
    }

static const deed late_access = {paint_properly};
static const event_config any_config = {0};

// clang-format off
DEED(do_nothing, (void)0)
DEED(look, commands())
DEED(look_with_queue, plugin->vulkan->get_recording_state(&seen, QUEUE_ALLOW))
DEED(access_texture, access_to_write(native))
DEED(access_destroyed, access_to_write(destroyed))
DEED(access_the_handle, access_to_write(*(void **)native))
DEED(access_in_queue_callback, plugin->vulkan->access_queue(on_event, 0, (void *)&late_access, true))
DEED(leave_pass, plugin->vulkan->ensure_outside_pass())
DEED(enter_pass, plugin->vulkan->ensure_inside_pass())
DEED(submit, VK(QueueSubmit)(instance.queue, 0, NULL, VK_NULL_HANDLE))
DEED(wait_for_device, VK(DeviceWaitIdle)(instance.device))
DEED(wait_for_fence, VK(WaitForFences)(instance.device, 0, NULL, VK_TRUE, 1))
DEED(draw, VK(CmdDraw)(commands(), 3, 1, 0, 0))
DEED(dispatch, VK(CmdDispatch)(commands(), 1, 1, 1))
DEED(dispatch_into_kept_buffer, VK(CmdDispatch)(seen.commands, 1, 1, 1))
DEED(end_pass, VK(CmdEndRenderPass)(commands()))
DEED(end_commands, VK(EndCommandBuffer)(commands()))
DEED(set_scissor, VK(CmdSetScissor)(commands(), 0, 1, &(VkRect2D){0}))
DEED(use_without_access, change_layout(*(VkImage *)native))
DEED(leave_another_layout, change_layout(access_to_write(native)))
DEED(configure_late, plugin->vulkan->configure_event(plugin->first_event, &any_config))
DEED(reach_beyond_v1, plugin->vulkan->access_texture_by_id())
DEED(get_by_object, plugin->registry->get_by_object(NULL))
DEED(reserve_late, plugin->graphics->reserve_event_ids(1))
DEED(log_bad_text, ((const log_table *)plugin->registry->get(GUID_LOG))->log(CONSOLE_LOG, "\xC3", "", 0))
// clang-format on

static void broken_rules_of_vulkan_events_are_caught(void **state)
{
    (void)state;
    static const deed deeds[] = {
        {do_nothing, EVENT_COUNT, "not reserved"},
        {do_nothing, UNCONFIGURED_EVENT, "not configured"},
        {access_on_another_thread, OUTSIDE_EVENT, "on another thread"},
        {access_texture, QUEUED_EVENT, "AccessTexture was called with queue access"},
        {access_in_queue_callback, OUTSIDE_EVENT, "AccessTexture was called with queue access"},
        {leave_pass, QUEUED_EVENT, "EnsureOutsideRenderPass was called with queue access"},
        {enter_pass, QUEUED_EVENT, "EnsureInsideRenderPass was called with queue access"},
        {look, QUEUED_EVENT, "another queue access"},
        {look_with_queue, OUTSIDE_EVENT, "another queue access"},
        {submit, OUTSIDE_EVENT, "vkQueueSubmit was called without queue access"},
        {wait_for_device, OUTSIDE_EVENT, "vkDeviceWaitIdle was called without queue access"},
        {wait_for_fence, OUTSIDE_EVENT, "waited for the GPU"},
        {paint_with_stale_state, OUTSIDE_EVENT, "stale recording state"},
        {dispatch_into_kept_buffer, OUTSIDE_EVENT, "stale recording state"},
        {dispatch_into_kept_buffer, QUEUED_EVENT, "or with queue access"},
        {draw, OUTSIDE_EVENT, "vkCmdDraw came outside a render pass"},
        {dispatch, INSIDE_EVENT, "vkCmdDispatch came inside a render pass"},
        {access_texture, INSIDE_EVENT, "barrier inside a render pass"},
        {end_pass, INSIDE_EVENT, "ended Unity's render pass"},
        {end_commands, OUTSIDE_EVENT, "ended Unity's command buffer"},
        {set_scissor, MODEST_EVENT, "without ModifiesCommandBuffersState"},
        {access_destroyed, OUTSIDE_EVENT, "destroyed texture"},
        {access_the_handle, OUTSIDE_EVENT, "pointer of another kind"},
        {use_without_access, OUTSIDE_EVENT, "without being accessed"},
        {leave_another_layout, OUTSIDE_EVENT, "another layout"},
        {configure_late, OUTSIDE_EVENT, "outside initialisation"},
        {reach_beyond_v1, OUTSIDE_EVENT, "through V1"},
        {get_by_object, OUTSIDE_EVENT, "C++ object"},
        {reserve_late, OUTSIDE_EVENT, "outside loading"},
        {log_bad_text, OUTSIDE_EVENT, "not UTF-8"},
    };
    start(UNITY_HOST_VULKAN, 0);
    run(OUTSIDE_EVENT, paint_properly);
    run(QUEUED_EVENT, submit);
    run(INSIDE_EVENT, set_scissor);
    uint8_t pixels[BYTES];
    assert_true(unity_host_read_texture(1, pixels));
    assert_memory_equal(pixels, "\xFF\x00\xFF\xFF", 4);
    check_no_broken_rule();

    check_caught(deeds, COUNT_OF(deeds));
    if (!getenv("LOOKBACK_TEST_UNVALIDATED"))
        check_caught(&(deed){paint_twice_with_no_barrier, OUTSIDE_EVENT, "WRITE_AFTER_WRITE"}, 1);
    access_texture();
    check_broken_rule("outside a render event");
    unity_host_reset_device();
    check_caught(&(deed){access_texture, OUTSIDE_EVENT, "before a reset"}, 1);
}

static void what_is_left_behind_is_caught(void **state)
{
    (void)state;
    start(UNITY_HOST_VULKAN, 0);
    VkFence fence;
    const PFN_vkCreateFence create = VK(CreateFence);
    create(instance.device, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
           &fence);
    assert_int_equal(unity_host_count_objects(), 1);
    vkDestroyFence(instance.device, fence, NULL); /* unseen by the host, to spare LeakSanitizer */
    unity_host_stop();
    check_broken_rule("leaked 1 of VkFence");

    plugin->vulkan->instance();
    check_broken_rule("no Vulkan device");
    const graphics_table *graphics = plugin->graphics;
    plugin->stays_registered = true;
    unity_host_unload();
    check_broken_rule("still registered");
    graphics->get_renderer();
    check_broken_rule("after UnityPluginUnload");
}

static void the_safe_frame_lags_by_the_frames_in_flight(void **state)
{
    (void)state;
    for (uint64_t lag = 2; lag <= 3; lag++) {
        start(UNITY_HOST_VULKAN, lag == 3 ? UNITY_HOST_THREE_FRAMES | UNITY_HOST_SLOW_GPU : 0);
        for (uint64_t frame = 1; frame < 20; frame++) {
            run(INSIDE_EVENT, look);
            assert_int_equal(seen.current_frame, frame);
            assert_int_equal(seen.safe_frame, frame > lag ? frame - lag : 0);
            assert_true(seen.render_pass && seen.subpass == 0);
            run(QUEUED_EVENT, look_with_queue);
            assert_true(!seen.commands && seen.subpass == -1 && seen.current_frame == frame);
            unity_host_end_frame();
        }
        unity_host_stop();
    }
    assert_memory_equal(plugin->device_events, ((int[]){2, 2, 0, 0}), sizeof(int[4]));
}

/* ---- Deeds on OpenGL ---- */

static void bind_on_another_unit(void)
{
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, 0);
    glActiveTexture((GLenum)active);
}

static void bind_destroyed(void)
{
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glBindTexture(GL_TEXTURE_2D, (GLuint)(uintptr_t)destroyed);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
}

// clang-format off
DEED(disable_blending, glDisable(GL_BLEND))
DEED(unbind_framebuffer, glBindFramebuffer(GL_READ_FRAMEBUFFER, 0))
DEED(cause_error, glEnable(0))
// clang-format on

static void delete_framebuffer_in_the_wrong_context(int event)
{
    if (event == DEVICE_SHUTDOWN)
        glDeleteFramebuffers(1, &(GLuint){5});
}

static void broken_rules_of_opengl_are_caught(void **state)
{
    (void)state;
    for (int es = 0; es <= 1; es++) {
        const deed deeds[] = {
            {do_nothing, EVENT_COUNT, "not reserved"},
            {disable_blending, 0, "changed the OpenGL state 0x0BE2"},
            {unbind_framebuffer, 0, "changed the OpenGL state"},
            {bind_on_another_unit, 0, "texture unit"},
            {cause_error, 0, "OpenGL: "},
            {bind_destroyed, 0, es ? "destroyed texture" : "OpenGL: "},
        };
        start(es ? UNITY_HOST_OPENGL_ES : UNITY_HOST_OPENGL_CORE, 0);
        run(0, do_nothing);
        check_no_broken_rule();
        check_caught(deeds, COUNT_OF(deeds));
        assert_int_equal(unity_host_count_objects(), 0);
        plugin->at_device_event = delete_framebuffer_in_the_wrong_context;
        unity_host_stop();
        check_broken_rule("deleted a vertex array or framebuffer");
    }
}

/* ---- Textures ---- */

static void check_holds(uint32_t texture, const uint8_t *expected)
{
    uint8_t pixels[BYTES];
    assert_true(unity_host_read_texture(texture, pixels));
    for (int i = 0; i < BYTES; i++)
        check_near(pixels[i], expected[i], 1);
}

static void textures_keep_their_stored_values(void **state)
{
    (void)state;
    uint8_t noise[BYTES], plain[BYTES];
    uint32_t seed = 1;
    for (int i = 0; i < BYTES; i++) {
        noise[i] = (uint8_t)next_random(&seed);
        plain[i] = (uint8_t)(0x20 + i % 4 * 0x40);
    }
    for (int i = 0; i <= RENDERER_COUNT; i++) {
        const unity_host_renderer renderer =
            i < RENDERER_COUNT ? real_renderers[i] : UNITY_HOST_DIRECT3D11;
        host_start(renderer, 0);
        for (int format = 0; format <= UNITY_HOST_RGBA16F; format++) {
            describe_case("%s, format %d", renderer_name(renderer), format);
            const uint32_t single = host_texture(SIDE, SIDE, format, 1);
            const uint32_t multiple = host_texture(SIDE, SIDE, format, 4);
            unity_host_fill_texture(single, noise);
            unity_host_clear_texture(multiple, 0x2060A0E0);
            unity_host_end_frame();
            check_holds(single, noise);
            check_holds(multiple, plain);
            unity_host_destroy_texture(single);
        }
        unity_host_stop();
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        host_test(broken_rules_of_vulkan_events_are_caught),
        host_test(what_is_left_behind_is_caught),
        host_test(the_safe_frame_lags_by_the_frames_in_flight),
        host_test(broken_rules_of_opengl_are_caught),
        host_test(textures_keep_their_stored_values),
    };
    return run_test_program(argc, argv, tests);
}
