/* An overlay's distant lights, and their packing. */
#ifndef LB_LIGHTS_H
#define LB_LIGHTS_H

#include <lookback/overlay.h>

/* All zero is none. */
struct lb_lights {
    uint32_t count, last_id;
    uint32_t ids[LOOKBACK_MAX_LIGHTS];
    float packed[LOOKBACK_MAX_LIGHTS][2][4];
};

/* An error changes nothing. The new light's id is `last_id`. */
lookback_result lb_lights_add(struct lb_lights *lights, const lookback_light *light);
lookback_result lb_lights_set(struct lb_lights *lights, uint32_t id, const lookback_light *light);
lookback_result lb_lights_remove(struct lb_lights *lights, uint32_t id);

/* Fills the places that are left over with "no light". */
void lb_lights_pack(const struct lb_lights *lights, float packed[LOOKBACK_MAX_LIGHTS][2][4]);

#endif
