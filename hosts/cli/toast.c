#include "cli/toast.h"
#include "session/control.h"
#include "session/process.h"

static void tell_process(void *notice, const struct process *process)
{
    if (process->running)
        control_tell(process->folder, notice);
}

void toast_announce(const char *session_folder, bool saved)
{
    cJSON *notice = cJSON_CreateObject();
    if (cJSON_AddBoolToObject(notice, "saved", saved))
        process_each(session_folder, tell_process, notice);
    cJSON_Delete(notice);
}
