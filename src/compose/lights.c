#include "compose/lights.h"

#include "base/error.h"
#include "base/sized.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const float no_light[2][4] = {{0, 0, 1, 0}, {0, 0, 0, 0}};
static const float sunlight[3] = {1, 244.0F / 255, 214.0F / 255};

static lookback_result pack(const lookback_light *given, float packed[2][4])
{
    lookback_light light;
    LB_TRY(lb_read_sized(&light, sizeof light, given, "lookback_light"));
    const float length = hypotf(hypotf(light.direction[0], light.direction[1]), light.direction[2]);
    const bool colored = light.color[0] != 0 || light.color[1] != 0 || light.color[2] != 0;
    float made[2][4] = {{[3] = 1}, {[3] = 1}};
    for (size_t i = 0; i < 3; i++) {
        made[0][i] = length > 0 ? light.direction[i] / length : no_light[0][i];
        made[1][i] = (colored ? light.color[i] : sunlight[i]) * fmaxf(light.intensity, 0);
        if (!isfinite(length) || !isfinite(light.intensity) || !isfinite(made[1][i]))
            return LB_FAIL(LOOKBACK_ERROR_INVALID, "The light has a number that is not finite.");
    }
    memcpy(packed, made, sizeof made);
    return LOOKBACK_OK;
}

static lookback_result find(const struct lb_lights *lights, uint32_t id, size_t *index)
{
    for (*index = 0; *index < lights->count; ++*index)
        if (lights->ids[*index] == id)
            return LOOKBACK_OK;
    return LB_FAIL(LOOKBACK_ERROR_INVALID, "The overlay has no light %u.", id);
}

lookback_result lb_lights_add(struct lb_lights *lights, const lookback_light *light)
{
    if (lights->count == LOOKBACK_MAX_LIGHTS)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "An overlay has at most %d lights; remove one first.", LOOKBACK_MAX_LIGHTS);
    LB_TRY(pack(light, lights->packed[lights->count]));
    lights->ids[lights->count++] = ++lights->last_id;
    return LOOKBACK_OK;
}

lookback_result lb_lights_set(struct lb_lights *lights, uint32_t id, const lookback_light *light)
{
    size_t index;
    LB_TRY(find(lights, id, &index));
    return pack(light, lights->packed[index]);
}

lookback_result lb_lights_remove(struct lb_lights *lights, uint32_t id)
{
    size_t index;
    LB_TRY(find(lights, id, &index));
    for (lights->count--; index < lights->count; index++) {
        lights->ids[index] = lights->ids[index + 1];
        memcpy(lights->packed[index], lights->packed[index + 1], sizeof *lights->packed);
    }
    return LOOKBACK_OK;
}

void lb_lights_pack(const struct lb_lights *lights, float packed[LOOKBACK_MAX_LIGHTS][2][4])
{
    for (size_t i = 0; i < LOOKBACK_MAX_LIGHTS; i++)
        memcpy(packed[i], i < lights->count ? lights->packed[i] : no_light, sizeof no_light);
}
