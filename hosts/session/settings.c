#include "session/settings.h"
#include "session/json_file.h"

#include <errno.h>

#define SETTINGS_FILE "settings.json"

bool settings_write(const char *session_folder, const struct settings *settings)
{
    const lookback_options *options = &settings->options;
    cJSON *document = cJSON_CreateObject();
    bool written =
        cJSON_AddStringToObject(document, "name", settings->name) &&
        cJSON_AddStringToObject(document, "directory", settings->directory) &&
        cJSON_AddNumberToObject(document, "width", options->width) &&
        cJSON_AddNumberToObject(document, "height", options->height) &&
        cJSON_AddNumberToObject(document, "fps", options->fps) &&
        cJSON_AddNumberToObject(document, "bitrate", options->video_bitrate) &&
        cJSON_AddNumberToObject(document, "ring_ns", (double)options->ring_ns) &&
        cJSON_AddNumberToObject(document, "flags", options->flags) &&
        (!options->encoder || cJSON_AddStringToObject(document, "encoder", options->encoder)) &&
        (!settings->record || cJSON_AddStringToObject(document, "record", settings->record)) &&
        (!settings->tags || cJSON_AddItemReferenceToObject(document, "tags", settings->tags)) &&
        (!settings->on_save ||
         cJSON_AddItemReferenceToObject(document, "on_save", settings->on_save)) &&
        clip_layers_write(document, &settings->layers) &&
        json_file_write(session_folder, SETTINGS_FILE, document);
    cJSON_Delete(document);
    return written;
}

bool settings_read(const char *session_folder, struct settings *settings)
{
    cJSON *document = json_file_read(session_folder, SETTINGS_FILE);
    if (!document)
        return false;
    *settings = (struct settings){
        .name = json_text(document, "name", NULL),
        .directory = json_text(document, "directory", NULL),
        .options.struct_size = sizeof settings->options,
        .options.flags = (uint32_t)json_number(document, "flags", UINT32_MAX, 0),
        .options.width = (uint32_t)json_number(document, "width", UINT32_MAX, 0),
        .options.height = (uint32_t)json_number(document, "height", UINT32_MAX, 0),
        .options.fps = (uint32_t)json_number(document, "fps", UINT32_MAX, 0),
        .options.video_bitrate = (uint32_t)json_number(document, "bitrate", UINT32_MAX, 0),
        .options.ring_ns = (int64_t)json_number(document, "ring_ns", LOOKBACK_MAX_RING_NS, 0),
        .options.encoder = json_text(document, "encoder", NULL),
        .record = json_text(document, "record", NULL),
        .tags = cJSON_GetObjectItemCaseSensitive(document, "tags"),
        .on_save = cJSON_GetObjectItemCaseSensitive(document, "on_save"),
        .document = document,
    };
    if (settings->name && settings->directory && clip_layers_read(document, &settings->layers))
        return true;
    settings_free(settings);
    errno = EBADMSG;
    return false;
}

void settings_free(struct settings *settings)
{
    cJSON_Delete(settings->document);
    *settings = (struct settings){0};
}
