/* Lending a queue or a command buffer: synchronisation, frames in flight, and a GPU that stalls. */
#include "rig/vulkan_host.h"

enum { MOST_AWAITED = 4 };

static const VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

static game *start_live(const source_kind *way)
{
    return game_start_live(way, OPTIONS(.width = GAME_WIDTH, .height = GAME_HEIGHT));
}

static VkSemaphore create_semaphore(const vulkan_host *host)
{
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    check_vk(vkCreateSemaphore(host->gpu.device, &info, NULL, &semaphore));
    return semaphore;
}

/* Submits a batch with no commands. Either semaphore may be null. */
static void wait_and_signal(const vulkan_host *host, VkSemaphore wait, VkSemaphore signal)
{
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = wait != VK_NULL_HANDLE,
        .pWaitSemaphores = &wait,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .signalSemaphoreCount = signal != VK_NULL_HANDLE,
        .pSignalSemaphores = &signal,
    };
    check_vk(vkQueueSubmit(host->gpu.queue, 1, &submit, VK_NULL_HANDLE));
}

/* Stops the queue until the event that it returns is set. */
static VkEvent stall_queue(vulkan_host *host)
{
    const VkEventCreateInfo info = {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkEvent event;
    check_vk(vkCreateEvent(host->gpu.device, &info, NULL, &event));
    VkCommandBuffer commands = vulkan_host_begin(host);
    vkCmdWaitEvents(commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT,
                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
    check_vk(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    check_vk(vkQueueSubmit(host->gpu.queue, 1, &submit, VK_NULL_HANDLE));
    return event;
}

/* Uploading waits for the queue, so frames that are to be in flight together are drawn first. */
static void draw_ahead(const game *running, headless_image *images, int count)
{
    game ahead = {
        .source = running->source, .width = GAME_WIDTH, .height = GAME_HEIGHT, .hertz = GAME_FPS};
    for (; ahead.frame < count; ahead.frame++)
        images[ahead.frame] = game_draw_image(&ahead, layout);
}

static lookback_result submit_next(game *running, const headless_image *image)
{
    const lookback_vulkan_frame frame = game_next_frame(running, image);
    return vulkan_host_submit(running->source, &frame);
}

static void the_validation_layer_notices_a_missing_barrier(void **state)
{
    (void)state;
    vulkan_host *host = vulkan_host_create();
    headless_buffer buffer;
    check_gpu(host,
              headless_buffer_create(&host->gpu, 64, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &buffer));
    host->expects_messages = true;
    VkCommandBuffer commands = vulkan_host_begin(host);
    vkCmdFillBuffer(commands, buffer.buffer, 0, 64, 1);
    vkCmdFillBuffer(commands, buffer.buffer, 0, 64, 2);
    vulkan_host_finish(host);
    assert_int_equal(atomic_exchange(&host->messages, 0) > 0, host->validated);
    headless_buffer_destroy(&host->gpu, &buffer);
    vulkan_host_destroy(host);
}

static void semaphores_are_used_by_a_captured_frame_and_not_by_a_skipped_one(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_queue_source, NULL);
    running->hertz = 2 * GAME_FPS;
    vulkan_host *host = running->source;
    const VkSemaphore rendered[] = {create_semaphore(host), create_semaphore(host)};
    const lookback_vulkan_queue queue = {sizeof queue, COUNT_OF(rendered), host->gpu.queue,
                                         rendered, create_semaphore(host)};
    /* The validation layer objects to a second signal with no wait between, and the reverse. */
    for (int i = 0; i < 12; i++) {
        headless_image image = game_draw_image(running, layout);
        const lookback_vulkan_frame frame = game_next_frame(running, &image);
        wait_and_signal(host, VK_NULL_HANDLE, rendered[0]);
        wait_and_signal(host, VK_NULL_HANDLE, rendered[1]);
        lookback_result result = lookback_vulkan_submit(host->source, &frame, &queue);
        check_result(result, i % 2 ? LOOKBACK_SKIPPED : LOOKBACK_OK);
        if (result == LOOKBACK_SKIPPED) {
            wait_and_signal(host, rendered[0], VK_NULL_HANDLE);
            wait_and_signal(host, rendered[1], queue.signal);
        }
        wait_and_signal(host, queue.signal, VK_NULL_HANDLE);
        /* The game's own wait is enough for the image to go. */
        check_vk(vkQueueWaitIdle(host->gpu.queue));
        headless_image_destroy(&host->gpu, &image);
    }
    vkDestroySemaphore(host->gpu.device, rendered[0], NULL);
    vkDestroySemaphore(host->gpu.device, rendered[1], NULL);
    vkDestroySemaphore(host->gpu.device, queue.signal, NULL);

    clip *saved = game_finish(running);
    assert_int_equal(saved->frame_count, 6);
    assert_int_equal(clip_last_frame(saved)->barcode, 10);
    clip_free(saved);
}

static void a_stalled_gpu_costs_frames_but_never_holds_up_the_game(void **state)
{
    (void)state;
    enum { FRAMES = 24 };
    game *running = start_live(&vulkan_queue_source);
    vulkan_host *host = running->source;
    headless_image images[FRAMES];
    draw_ahead(running, images, FRAMES);

    VkEvent event = stall_queue(host);
    int taken = 0;
    for (int i = 0; i < FRAMES; i++)
        taken += submit_next(running, &images[i]) == LOOKBACK_OK;
    /* Until Lookback's thread has woken and found the GPU busy, that thread gets the blame. */
    wait_until(submit_next(running, images) == LOOKBACK_SKIPPED &&
               game_stats(running).frames_dropped_gpu >= 10);
    lookback_result idle = lookback_vulkan_wait_idle(host->source, LOOKBACK_MILLISECOND);
    lookback_result flushed = lookback_flush(running->recorder, LOOKBACK_MILLISECOND);
    uint64_t encoded = game_stats(running).frames_encoded;
    check_vk(vkSetEvent(host->gpu.device, event));

    assert_in_range(taken, 2, 16);
    assert_int_equal(encoded, 0);
    check_result(idle, LOOKBACK_PENDING);
    check_result(flushed, LOOKBACK_PENDING);

    check_ok(lookback_vulkan_wait_idle(host->source, LOOKBACK_FOREVER));
    for (int i = 0; i < FRAMES; i++)
        headless_image_destroy(&host->gpu, &images[i]);
    vkDestroyEvent(host->gpu.device, event, NULL);
    check_frames_add_up(running);
    const int resumed_at = running->frame;
    game_play(running, 1);
    clip *saved = game_finish(running);
    assert_int_equal(saved->frame_count, taken + 1);
    assert_int_equal(saved->frames[taken - 1].barcode, taken - 1);
    assert_int_equal(saved->frames[taken].barcode, resumed_at);
    clip_free(saved);
}

static void destroying_the_source_encodes_the_frames_in_flight(void **state)
{
    (void)state;
    enum { FRAMES = 3 };
    game *running = start_live(&vulkan_queue_source);
    vulkan_host *host = running->source;
    headless_image images[FRAMES];
    draw_ahead(running, images, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        lookback_vulkan_frame frame = game_next_frame(running, &images[i]);
        frame.view = VK_NULL_HANDLE;
        check_ok(vulkan_host_submit(host, &frame));
    }
    lookback_vulkan_destroy(host->source);
    host->source = NULL;
    for (int i = 0; i < FRAMES; i++)
        headless_image_destroy(&host->gpu, &images[i]);
    check_game_finishes_with(running, 0, FRAMES - 1);
}

static void destroying_the_recorder_frees_everything_on_the_device(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_queue_source, NULL);
    vulkan_host *host = running->source;
    game_play(running, 5);
    headless_image image = game_draw_image(running, layout);
    check_ok(submit_next(running, &image));
    lookback_job *job = game_start_saving(running, NULL);
    game_end_with_source(running);

    host->source = NULL;
    headless_image_destroy(&host->gpu, &image);
    vulkan_host_destroy(host);
    clip *saved = finish_saving(job);
    check_barcodes(saved, 0, 5);
    clip_free(saved);
}

/* Records the game's next frame under its own number, and runs it or discards it. */
static lookback_result record_unreported(game *running, bool run)
{
    vulkan_host *host = running->source;
    headless_image image = game_draw_image(running, layout);
    host->serial = running->frame;
    const lookback_vulkan_frame frame = game_next_frame(running, &image);
    VkCommandBuffer commands = vulkan_host_begin(host);
    lookback_result result = lookback_vulkan_record(host->source, &frame, commands, host->serial);
    if (run)
        vulkan_host_finish(host);
    else
        check_vk(vkResetCommandBuffer(commands, 0));
    headless_image_destroy(&host->gpu, &image);
    return result;
}

static void frames_wait_to_be_reported_finished_and_only_four_can(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_commands_source, NULL);
    vulkan_host *host = running->source;
    for (int i = 0; i < MOST_AWAITED + 2; i++)
        check_result(record_unreported(running, true),
                     i < MOST_AWAITED ? LOOKBACK_OK : LOOKBACK_SKIPPED);
    assert_int_equal(game_stats(running).frames_dropped_gpu, 2);
    assert_int_equal(game_stats(running).frames_encoded, 0);

    lookback_vulkan_finished(host->source, 1);
    wait_until(game_stats(running).frames_encoded == 2);
    lookback_vulkan_finished(host->source, host->serial);
    check_frames_add_up(running);
    check_game_finishes_with(running, 0, MOST_AWAITED - 1);
}

static void an_abandoned_frame_is_left_out_and_frees_its_place(void **state)
{
    (void)state;
    enum { FRAMES = 40 };
    game *running = game_start(&vulkan_commands_source, NULL);
    vulkan_host *host = running->source;
    /* The even ones, which include every frame due to be a key frame. */
    for (int i = 0; i < FRAMES; i++) {
        check_ok(record_unreported(running, i % 2));
        if (i % 2)
            lookback_vulkan_finished(host->source, host->serial);
        else
            lookback_vulkan_abandon(host->source, host->serial);
    }
    check_frames_add_up(running);
    assert_int_equal(game_stats(running).frames_dropped_error, FRAMES / 2);

    clip *saved = game_finish(running);
    assert_int_equal(saved->frame_count, FRAMES / 2);
    for (int i = 0; i < FRAMES / 2; i++)
        assert_int_equal(saved->frames[i].barcode, 2 * i + 1);
    assert_true(saved->frames[GAME_FPS / 2].key);
    clip_free(saved);
}

static void frames_never_reported_are_dropped_with_the_source(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_commands_source, NULL);
    game_play(running, 3);
    check_ok(record_unreported(running, true));
    check_ok(record_unreported(running, false));
    game_close_source(running);
    check_frames_add_up(running);
    assert_int_equal(game_stats(running).frames_dropped_error, 2);
    check_game_finishes_with(running, 0, 2);
}

static void a_save_waits_for_a_frame_that_an_idle_host_reports_late(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_commands_source, NULL);
    vulkan_host *host = running->source;
    game_play(running, 3);
    check_ok(record_unreported(running, true));
    /* This one gives up on the frame, which has then been awaited for long enough to look hung. */
    clip *saved = game_save(running, NULL);
    check_barcodes(saved, 0, 2);
    clip_free(saved);

    lookback_job *job = game_start_saving(running, NULL);
    check_result(lookback_job_wait(job, 60 * LOOKBACK_MILLISECOND), LOOKBACK_PENDING);
    lookback_vulkan_finished(host->source, host->serial);
    saved = finish_saving(job);
    check_barcodes(saved, 0, 3);
    clip_free(saved);
    game_end(running);
}

/* The validation layer objects to a command buffer whose objects have been destroyed. */
static void a_detached_source_keeps_what_its_commands_use(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_commands_source, NULL);
    vulkan_host *host = running->source;
    game_play(running, 3);
    headless_image image = game_draw_image(running, layout);
    lookback_vulkan_frame frame = game_next_frame(running, &image);
    frame.view = VK_NULL_HANDLE;
    VkCommandBuffer commands = vulkan_host_begin(host);
    check_ok(lookback_vulkan_record(host->source, &frame, commands, ++host->serial));

    lookback_vulkan_detach(host->source);
    check_error(lookback_vulkan_record(host->source, &frame, commands, host->serial),
                LOOKBACK_ERROR_INVALID, "detached");
    lookback_job *job = game_start_saving(running, NULL);
    game_end_with_source(running);
    vulkan_host_finish(host);
    headless_image_destroy(&host->gpu, &image);
    vulkan_host_destroy(host);
    clip *saved = finish_saving(job);
    check_barcodes(saved, 0, 2);
    clip_free(saved);
}

/* With everything in one buffer, synchronisation validation sees both of Lookback's barriers. */
static void the_game_may_overwrite_its_image_before_and_after_the_pass(void **state)
{
    (void)state;
    game *running = game_start(&vulkan_commands_source, NULL);
    vulkan_host *host = running->source;
    headless_image image = game_draw_image(running, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const size_t size = (size_t)GAME_WIDTH * GAME_HEIGHT * 4;
    headless_buffer pixels;
    check_gpu(host, headless_buffer_create(&host->gpu, MOST_AWAITED * size,
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &pixels));
    VkCommandBuffer commands = vulkan_host_begin(host);
    for (int i = 0; i < MOST_AWAITED; i++) {
        fixture_draw((uint8_t *)pixels.data + i * size, GAME_WIDTH, GAME_HEIGHT, i, false);
        const VkBufferImageCopy copy = {i * size,
                                        .imageSubresource = {image.aspect, .layerCount = 1},
                                        .imageExtent = {GAME_WIDTH, GAME_HEIGHT, 1}};
        vkCmdCopyBufferToImage(commands, pixels.buffer, image.image, image.layout, 1, &copy);
        const lookback_vulkan_frame frame = game_next_frame(running, &image);
        check_ok(lookback_vulkan_record(host->source, &frame, commands, 7));
    }
    vulkan_host_finish(host);
    lookback_vulkan_finished(host->source, 7);
    headless_buffer_destroy(&host->gpu, &pixels);
    headless_image_destroy(&host->gpu, &image);
    check_game_finishes_with(running, 0, MOST_AWAITED - 1);
}

static void kept_commands_follow_the_image_and_how_it_is_described(void **state)
{
    (void)state;
    enum { FRAMES = 60, MOST_IMAGES = 11 };
    game *running = game_start(&vulkan_queue_source, NULL);
    vulkan_host *host = running->source;
    int expected[2 * FRAMES];
    /* Few enough to be kept; then too many, which may have the first ones' handles. */
    for (int count = 3; count <= MOST_IMAGES; count += 8) {
        headless_image images[MOST_IMAGES];
        draw_ahead(running, images, count);
        for (int i = 0; i < FRAMES; i++) {
            const int shown = count - 1 - i % count;
            expected[running->frame] = shown;
            lookback_vulkan_frame frame = game_next_frame(running, &images[shown]);
            frame.image_id = 100 * count + shown;
            frame.flags = running->frame == FRAMES ? LOOKBACK_FRAME_BOTTOM_UP : 0;
            check_ok(vulkan_host_submit(host, &frame));
        }
        check_ok(lookback_vulkan_wait_idle(host->source, LOOKBACK_FOREVER));
        for (int i = 0; i < count; i++)
            headless_image_destroy(&host->gpu, &images[i]);
    }
    clip *decoded = game_finish(running);
    assert_int_equal(decoded->frame_count, 2 * FRAMES);
    for (int i = 0; i < 2 * FRAMES; i++)
        check((decoded->frames[i].barcode == expected[i]) == (i != FRAMES - 1), "frame %d shows %d",
              i, decoded->frames[i].barcode);
    clip_free(decoded);
}

static void only_nv12_reaches_the_host(void **state)
{
    (void)state;
    enum { FRAMES = 10, WIDTH = 256, HEIGHT = 144 };
    game *running = game_start(&vulkan_queue_source, OPTIONS(.width = WIDTH, .height = HEIGHT));
    running->width = 2 * WIDTH;
    running->height = 2 * HEIGHT;
    game_play(running, FRAMES);
    check_frames_add_up(running);
    lookback_stats stats = game_stats(running);
    assert_int_equal(stats.bytes_from_gpu, FRAMES * WIDTH * HEIGHT * 3 / 2);
    assert_true(stats.gpu_ns > 0 && stats.capture_ns > 0);
    check_game_finishes_with(running, 0, FRAMES - 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_validation_layer_notices_a_missing_barrier),
        scratch_test(semaphores_are_used_by_a_captured_frame_and_not_by_a_skipped_one),
        scratch_test(a_stalled_gpu_costs_frames_but_never_holds_up_the_game),
        scratch_test(destroying_the_source_encodes_the_frames_in_flight),
        scratch_test(destroying_the_recorder_frees_everything_on_the_device),
        scratch_test(frames_wait_to_be_reported_finished_and_only_four_can),
        scratch_test(an_abandoned_frame_is_left_out_and_frees_its_place),
        scratch_test(frames_never_reported_are_dropped_with_the_source),
        scratch_test(a_save_waits_for_a_frame_that_an_idle_host_reports_late),
        scratch_test(a_detached_source_keeps_what_its_commands_use),
        scratch_test(the_game_may_overwrite_its_image_before_and_after_the_pass),
        scratch_test(kept_commands_follow_the_image_and_how_it_is_described),
        scratch_test(only_nv12_reaches_the_host),
    };
    return run_test_program(argc, argv, tests);
}
