/* Turns a chain into native passes, for any graphics API.
 *
 * A step is a pass that runs, and a group is the steps of one native pass. A store is a real image:
 * the host's come first, and then those that the back end must make. Within a group a store is an
 * attachment or a texture, never both. */
#ifndef LB_EFFECT_PLAN_H
#define LB_EFFECT_PLAN_H

#include "compose/effect_chain.h"

enum { LB_EFFECT_STORES = LB_EFFECT_IMAGES + LB_EFFECT_PASSES };

struct lb_effect_limits {
    const char *method;   /* for the plan's text */
    uint32_t fetched;     /* a step can fetch the slots below this; zero without fetching */
    uint32_t attachments; /* of a group; zero for any number */
};

struct lb_effect_store {
    struct lb_effect_image image;
    bool transient;
    bool is_read; /* a host's image whose contents before the run matter */
};

struct lb_effect_step {
    uint32_t pass;
    uint32_t output; /* among the group's attachments */
    struct lb_effect_source {
        bool used, fetched;
        uint8_t attachment; /* if fetched */
        uint8_t store;
    } sources[LB_EFFECT_SLOTS];
};

/* Why a group's first step is not in the group before. */
enum lb_effect_split {
    LB_SPLIT_NONE,
    LB_SPLIT_ASKED,
    LB_SPLIT_NO_FETCH,
    LB_SPLIT_SHAPE,
    LB_SPLIT_TEXTURE, /* it samples an attachment; the slot's access says why */
    LB_SPLIT_SAMPLED, /* it needs as an attachment what the group samples */
    LB_SPLIT_FETCHED,
    LB_SPLIT_ATTACHMENTS
};

struct lb_effect_reason {
    enum lb_effect_split split;
    uint32_t slot; /* for LB_SPLIT_TEXTURE */
};

struct lb_effect_group {
    uint32_t first, end; /* steps */
    struct lb_size size;
    uint32_t samples;
    struct lb_effect_reason reason;
    uint32_t attachment_count;
    struct lb_effect_attachment {
        uint8_t store;
        bool loaded, kept;
    } attachments[LB_EFFECT_STORES];
    bool samples_store[LB_EFFECT_STORES];
    uint64_t bytes_loaded, bytes_stored;
};

struct lb_effect_plan {
    struct lb_effect_limits limits;
    uint32_t step_count, group_count, store_count;
    struct lb_effect_step steps[LB_EFFECT_PASSES];
    struct lb_effect_group groups[LB_EFFECT_PASSES];
    struct lb_effect_store stores[LB_EFFECT_STORES];
};

/* Starts from a zeroed plan. */
lookback_result lb_effect_plan(struct lb_effect_plan *plan, const struct lb_effect_chain *chain,
                               struct lb_effect_limits limits);

#endif
