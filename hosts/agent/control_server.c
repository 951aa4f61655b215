#include "agent/control_server.h"
#include "agent/problem.h"
#include "agent/remote.h"
#include "agent/toast.h"
#include "session/control.h"
#include "session/json_file.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static atomic_int listener = -1;
static pthread_t thread;

static const char *state_name(lookback_state state)
{
    if (problem_exists())
        return "failed";
    switch (state) {
    case LOOKBACK_STATE_RECORDING:
        return "recording";
    case LOOKBACK_STATE_PAUSED:
        return "paused";
    case LOOKBACK_STATE_FAILED:
        return "failed";
    default:
        return "waiting";
    }
}

static void add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

static void add_seconds(cJSON *object, const char *key, int64_t nanoseconds)
{
    cJSON_AddNumberToObject(object, key, (double)nanoseconds / LOOKBACK_SECOND);
}

static void add_status(cJSON *reply)
{
    lookback_stats stats = {.struct_size = sizeof stats};
    bool has_recorder = remote_get_stats(&stats);
    cJSON_AddStringToObject(reply, "state", state_name(stats.state));
    if (!has_recorder)
        return;

    if (stats.encoder[0])
        cJSON_AddStringToObject(reply, "encoder", stats.encoder);
    add_count(reply, "width", stats.width);
    add_count(reply, "height", stats.height);
    add_count(reply, "fps", stats.fps);
    add_count(reply, "bitrate", stats.video_bitrate);
    add_count(reply, "frames_captured", stats.frames_captured);
    add_count(reply, "frames_encoded", stats.frames_encoded);
    add_count(reply, "frames_skipped", stats.frames_skipped_rate + stats.frames_skipped_paused);

    cJSON *dropped = cJSON_AddObjectToObject(reply, "frames_dropped");
    add_count(dropped, "starting", stats.frames_dropped_starting);
    add_count(dropped, "gpu", stats.frames_dropped_gpu);
    add_count(dropped, "encoder", stats.frames_dropped_encoder);
    add_count(dropped, "time", stats.frames_dropped_time);
    add_count(dropped, "error", stats.frames_dropped_error);

    cJSON *spent = cJSON_AddObjectToObject(reply, "seconds_spent");
    add_seconds(spent, "capture", stats.capture_ns);
    add_seconds(spent, "gpu", stats.gpu_ns);
    add_seconds(spent, "video_encode", stats.video_encode_ns);
    add_seconds(spent, "audio_encode", stats.audio_encode_ns);
}

static void add_mark(cJSON *reply, const cJSON *request)
{
    const char *refusal = remote_mark(json_text(request, "text", ""));
    if (refusal)
        cJSON_AddStringToObject(reply, "error", refusal);
}

static void answer(int connection, const cJSON *request)
{
    cJSON *reply = cJSON_CreateObject();
    const char *command = json_text(request, "command", "");
    if (strcmp(command, "status") == 0)
        add_status(reply);
    else if (strcmp(command, "mark") == 0)
        add_mark(reply, request);
    else
        cJSON_AddStringToObject(reply, "error", "this version of Lookback has no such command");
    control_send(connection, reply);
    cJSON_Delete(reply);
}

static void receive(int connection)
{
    cJSON *message = control_receive(connection);
    const cJSON *saved = cJSON_GetObjectItemCaseSensitive(message, "saved");
    if (saved)
        toast_post(cJSON_IsTrue(saved));
    /* A request that timed out while the game was stopped has been reported as failed. */
    else if (message && !control_is_given_up(connection))
        answer(connection, message);
    cJSON_Delete(message);
}

static void *serve(void *unused)
{
    pthread_setname_np(pthread_self(), "lookback-ctl");
    for (int connection; (connection = control_accept(listener)) >= 0; close(connection))
        receive(connection);
    return unused;
}

void control_server_disown(void)
{
    int closing = atomic_exchange(&listener, -1);
    if (closing >= 0)
        close(closing);
}

void control_server_start(const char *process_folder)
{
    listener = control_listen(process_folder);
    int error = listener < 0 ? errno : pthread_create(&thread, NULL, serve, NULL);
    if (error) {
        print_once("'lookback status' and 'mark' cannot reach", strerror(error));
        control_server_disown();
    }
}

void control_server_stop(void)
{
    if (listener < 0)
        return;
    shutdown(listener, SHUT_RDWR);
    pthread_join(thread, NULL);
    control_server_disown();
}
