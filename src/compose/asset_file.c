#include "compose/asset_file.h"

#include "base/error.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void lb_asset_name(char name[LB_ASSET_NAME_SIZE], const char *what, const char *path)
{
    if (path)
        snprintf(name, LB_ASSET_NAME_SIZE, "The %s \"%.*s\"", what, (int)lb_cut_length(path, 700),
                 path);
    else
        snprintf(name, LB_ASSET_NAME_SIZE, "The %s", what);
}

lookback_result lb_asset_check_size(const char *name, uint64_t size)
{
    if (!size)
        return LB_FAIL(LOOKBACK_ERROR_DAMAGED, "%s is empty.", name);
    if (size > LOOKBACK_MAX_ASSET_BYTES)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "%s has %" PRIu64 " bytes, and the limit is %" PRIu64 " MiB.", name, size,
                       LOOKBACK_MAX_ASSET_BYTES >> 20);
    return LOOKBACK_OK;
}

static lookback_result read_all(lb_file file, const char *name, uint8_t **bytes, size_t *size)
{
    const uint64_t length = lb_file_size(file);
    LB_TRY(lb_asset_check_size(name, length));
    uint8_t *all = malloc(length);
    if (!all)
        return LB_OUT_OF_MEMORY();
    if (lb_file_read(file, 0, all, length) != length) {
        free(all);
        return LB_FAIL(LOOKBACK_ERROR_IO, "%s cannot be read to its end.", name);
    }
    *bytes = all;
    *size = length;
    return LOOKBACK_OK;
}

lookback_result lb_asset_read(const char *what, const char *path, uint8_t **bytes, size_t *size)
{
    *bytes = NULL;
    char name[LB_ASSET_NAME_SIZE], action[32];
    lb_asset_name(name, what, path);
    snprintf(action, sizeof action, "open the %s", what);

    /* Opening a device or a pipe is itself an act, so look first. */
    enum lb_path_kind kind;
    int error = lb_path_kind(path, &kind);
    if (error)
        return lb_fail_os(error, action, path);
    if (kind == LB_PATH_DIRECTORY || kind == LB_PATH_SPECIAL)
        return LB_FAIL(LOOKBACK_ERROR_IO, "%s is %s.", name,
                       kind == LB_PATH_DIRECTORY ? "a folder" : "not a regular file");

    lb_file file;
    error = lb_file_open(&file, path);
    if (error)
        return lb_fail_os(error, action, path);
    const lookback_result result = read_all(file, name, bytes, size);
    lb_file_close(&file);
    return result;
}
