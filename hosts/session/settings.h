/* What `lookback run` tells the game's processes and the other commands: settings.json in the
 * session's folder. It is written once, before the game starts. */
#ifndef SESSION_SETTINGS_H
#define SESSION_SETTINGS_H

#include "session/clip_layers.h"

#include <cJSON.h>
#include <lookback/lookback.h>
#include <stdbool.h>

/* The environment variable that holds the session's folder. */
#define SESSION_VARIABLE "LOOKBACK_SESSION"
/* Set to 1, it keeps the agent from drawing on the screen. */
#define NO_TOAST_VARIABLE "DISABLE_LOOKBACK_TOAST"

/* The layer adds "program" and "device". */
enum { MAX_USER_TAGS = LOOKBACK_MAX_METADATA_KEYS - 2 };

struct settings {
    const char *name;
    const char *directory;    /* for clips; absolute */
    lookback_options options; /* only the flags, size, rates, ring length and encoder are stored */
    const char *record;       /* the file of --record, absolute; or null */
    cJSON *tags;              /* an object of strings; or null */
    cJSON *on_save;           /* see cli/on_save.h; or null */
    struct clip_layers layers;
    cJSON *document; /* after settings_read(), owns all of the above */
};

/* On failure these set errno. */
bool settings_write(const char *session_folder, const struct settings *settings);
bool settings_read(const char *session_folder, struct settings *settings);

void settings_free(struct settings *settings);

#endif
