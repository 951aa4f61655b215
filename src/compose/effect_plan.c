#include "compose/effect_plan.h"

#include "base/numbers.h"

#include <string.h>

/* Each write makes a new value. A host's image holds only its first and its last, which are never
 * needed at once and so share its number; any in between is an intermediate like the rest. The
 * value that pass P writes to an intermediate is LB_EFFECT_IMAGES + P. */
enum { VALUES = LB_EFFECT_STORES, NOWHERE = UINT8_MAX };
_Static_assert(VALUES <= 64, "a set of values is a uint64_t");

struct planner {
    const struct lb_effect_chain *chain;
    struct lb_effect_plan *plan;
    uint8_t reads[LB_EFFECT_PASSES][LB_EFFECT_SLOTS], writes[LB_EFFECT_PASSES]; /* by pass */
    uint32_t needed_until[VALUES]; /* one past the last step that reads it */
    uint8_t store_of[VALUES];
    uint32_t busy_until[LB_EFFECT_STORES]; /* likewise */
};

/* Where a group's values lie. */
struct layout {
    uint32_t count;
    uint8_t attachment_of[VALUES];
    uint8_t holds[VALUES]; /* each attachment's last value */
};

static uint64_t bit(uint32_t value)
{
    return UINT64_C(1) << value;
}

static bool is_lent(uint32_t value)
{
    return value < LB_EFFECT_IMAGES;
}

static const struct lb_effect_image *image_of(const struct planner *p, uint32_t value)
{
    return &p->chain->images[is_lent(value) ? value
                                            : p->chain->passes[value - LB_EFFECT_IMAGES].output];
}

static void name_values(struct planner *p)
{
    const struct lb_effect_chain *chain = p->chain;
    uint32_t last_writer[LB_EFFECT_IMAGES];
    uint8_t current[LB_EFFECT_IMAGES];
    for (uint32_t i = 0; i < LB_EFFECT_IMAGES; i++)
        current[i] = (uint8_t)i;
    for (uint32_t i = 0; i < chain->pass_count; i++)
        last_writer[chain->passes[i].output] = i;
    for (uint32_t i = 0; i < chain->pass_count; i++) {
        const struct lb_effect_pass *pass = &chain->passes[i];
        for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++)
            p->reads[i][slot] =
                pass->slots[slot].access ? current[pass->slots[slot].image] : NOWHERE;
        const bool is_result = pass->output < chain->lent_count && last_writer[pass->output] == i;
        current[pass->output] = (uint8_t)(is_result ? pass->output : LB_EFFECT_IMAGES + i);
        p->writes[i] = current[pass->output];
    }
}

/* Leaves out the passes that lead to no image of the host's. */
static void list_steps(struct planner *p)
{
    struct lb_effect_plan *plan = p->plan;
    uint64_t needed = bit(LB_EFFECT_IMAGES) - 1, written = 0;
    for (uint32_t i = p->chain->pass_count; i-- > 0;)
        for (uint32_t slot = 0; needed & bit(p->writes[i]) && slot < LB_EFFECT_SLOTS; slot++)
            if (p->reads[i][slot] != NOWHERE)
                needed |= bit(p->reads[i][slot]);

    for (uint32_t i = 0; i < p->chain->pass_count; i++) {
        if (!(needed & bit(p->writes[i])))
            continue;
        plan->steps[plan->step_count++].pass = i;
        for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
            const uint32_t value = p->reads[i][slot];
            if (value == NOWHERE)
                continue;
            p->needed_until[value] = plan->step_count;
            if (!(written & bit(value)))
                plan->stores[value].is_read = true;
        }
        written |= bit(p->writes[i]);
    }
}

/* ---- Which steps go together ---- */

/* Gives an attachment to each value that steps from `first` to `end` write or must fetch. One that
 * they write takes over from another that is no longer needed. */
static struct layout lay_out(const struct planner *p, uint32_t first, uint32_t end)
{
    struct layout layout = {0};
    memset(layout.attachment_of, NOWHERE, sizeof layout.attachment_of);
    uint64_t scratch = 0; /* attachments that were made for this group */
    for (uint32_t step = first; step < end; step++) {
        const uint32_t pass = p->plan->steps[step].pass;
        for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
            const uint8_t value = p->reads[pass][slot];
            if (p->chain->passes[pass].slots[slot].access == LB_EFFECT_FETCH_ONLY &&
                layout.attachment_of[value] == NOWHERE) {
                layout.attachment_of[value] = (uint8_t)layout.count;
                layout.holds[layout.count++] = value;
            }
        }
        const uint8_t value = p->writes[pass];
        if (layout.attachment_of[value] != NOWHERE)
            continue;
        uint32_t chosen = layout.count;
        for (uint32_t i = layout.count; !is_lent(value) && i-- > 0;)
            if (scratch & bit(i) && p->needed_until[layout.holds[i]] <= step &&
                image_of(p, layout.holds[i])->format == image_of(p, value)->format)
                chosen = i;
        layout.count = LB_MAX(layout.count, chosen + 1);
        layout.attachment_of[value] = (uint8_t)chosen;
        layout.holds[chosen] = value;
        if (!is_lent(value))
            scratch |= bit(chosen);
    }
    return layout;
}

/* What stops the steps from being one group, given that all but the last can be. */
static struct lb_effect_reason find_obstacle(const struct planner *p, uint32_t first, uint32_t end)
{
    const struct lb_effect_limits *limits = &p->plan->limits;
    const struct layout layout = lay_out(p, first, end);
    for (uint32_t step = end; step-- > first;) {
        const uint32_t pass = p->plan->steps[step].pass;
        for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
            const uint32_t value = p->reads[pass][slot];
            if (value == NOWHERE || layout.attachment_of[value] == NOWHERE)
                continue;
            if (p->chain->passes[pass].slots[slot].access >= LB_EFFECT_FOR_NEIGHBORS)
                return (struct lb_effect_reason){
                    step + 1 == end ? LB_SPLIT_TEXTURE : LB_SPLIT_SAMPLED, slot};
            if (slot >= limits->fetched)
                return (struct lb_effect_reason){LB_SPLIT_FETCHED, slot};
        }
    }
    const bool too_many = limits->attachments && layout.count > limits->attachments;
    return (struct lb_effect_reason){too_many ? LB_SPLIT_ATTACHMENTS : LB_SPLIT_NONE};
}

static const struct lb_effect_image *output_of(const struct planner *p, uint32_t step)
{
    return image_of(p, p->writes[p->plan->steps[step].pass]);
}

static struct lb_effect_reason why_not_join(const struct planner *p, uint32_t first, uint32_t step)
{
    if (p->chain->unmerged)
        return (struct lb_effect_reason){LB_SPLIT_ASKED};
    if (!p->plan->limits.fetched)
        return (struct lb_effect_reason){LB_SPLIT_NO_FETCH};
    if (!lb_effect_same_shape(output_of(p, first), output_of(p, step)))
        return (struct lb_effect_reason){LB_SPLIT_SHAPE};
    return find_obstacle(p, first, step + 1);
}

/* Only a shader that insists on fetching can fail to fit by itself. */
static lookback_result check_alone(const struct planner *p, uint32_t step)
{
    const struct lb_effect_reason reason = find_obstacle(p, step, step + 1);
    const struct lb_effect_pass *pass = &p->chain->passes[p->plan->steps[step].pass];
    if (reason.split == LB_SPLIT_TEXTURE)
        return LB_FAIL(LOOKBACK_ERROR_INVALID,
                       "The shader of %s both fetches and samples image %u; declare both slots as "
                       "textures.",
                       pass->title, pass->slots[reason.slot].image + 1);
    if (reason.split)
        return LB_FAIL(LOOKBACK_ERROR_UNSUPPORTED,
                       "The shader of %s fetches more than this device can, which is slots 0 to "
                       "%u; declare the others as textures.",
                       pass->title, p->plan->limits.fetched - 1);
    return LOOKBACK_OK;
}

static lookback_result form_groups(const struct planner *p)
{
    struct lb_effect_plan *plan = p->plan;
    struct lb_effect_group *group = NULL;
    for (uint32_t step = 0; step < plan->step_count; step++) {
        LB_TRY(check_alone(p, step));
        const struct lb_effect_reason reason =
            group ? why_not_join(p, group->first, step) : (struct lb_effect_reason){0};
        if (!group || reason.split) {
            group = &plan->groups[plan->group_count++];
            group->first = step;
            group->size = output_of(p, step)->size;
            group->samples = output_of(p, step)->samples;
            group->reason = reason;
        }
        group->end = step + 1;
    }
    return LOOKBACK_OK;
}

/* ---- Where their values lie ---- */

static uint8_t take_store(struct planner *p, const struct lb_effect_group *group, uint32_t value)
{
    struct lb_effect_plan *plan = p->plan;
    const struct lb_effect_store wanted = {*image_of(p, value),
                                           .transient = p->needed_until[value] <= group->end};
    uint32_t store = p->chain->lent_count;
    for (; store < plan->store_count; store++) {
        const struct lb_effect_store *made = &plan->stores[store];
        if (p->busy_until[store] <= group->first && made->transient == wanted.transient &&
            made->image.format == wanted.image.format &&
            lb_effect_same_shape(&made->image, &wanted.image))
            break;
    }
    plan->store_count = LB_MAX(plan->store_count, store + 1);
    plan->stores[store] = wanted;
    p->busy_until[store] = LB_MAX(p->needed_until[value], group->end);
    return (uint8_t)store;
}

static void connect(struct planner *p, struct lb_effect_group *group)
{
    const struct layout layout = lay_out(p, group->first, group->end);
    group->attachment_count = layout.count;
    for (uint32_t i = 0; i < layout.count; i++) {
        const uint32_t value = layout.holds[i];
        if (p->store_of[value] == NOWHERE)
            p->store_of[value] = take_store(p, group, value);
        group->attachments[i].store = p->store_of[value];
        group->attachments[i].kept = is_lent(value) || p->needed_until[value] > group->end;
    }

    uint64_t written = 0;
    for (uint32_t i = group->first; i < group->end; i++) {
        struct lb_effect_step *step = &p->plan->steps[i];
        for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++) {
            const uint32_t value = p->reads[step->pass][slot];
            if (value == NOWHERE)
                continue;
            const uint8_t attachment = layout.attachment_of[value];
            const bool fetched = attachment != NOWHERE;
            const uint8_t store =
                fetched ? group->attachments[attachment].store : p->store_of[value];
            step->sources[slot] = (struct lb_effect_source){true, fetched, attachment, store};
            if (!fetched)
                group->samples_store[store] = true;
            else if (!(written & bit(value)))
                group->attachments[attachment].loaded = true;
        }
        step->output = layout.attachment_of[p->writes[step->pass]];
        written |= bit(p->writes[step->pass]);
    }
}

static void count_bytes(const struct lb_effect_plan *plan, struct lb_effect_group *group)
{
    for (uint32_t store = 0; store < plan->store_count; store++)
        if (group->samples_store[store])
            group->bytes_loaded += lb_effect_image_bytes(&plan->stores[store].image);
    for (uint32_t i = 0; i < group->attachment_count; i++) {
        const struct lb_effect_attachment attachment = group->attachments[i];
        const uint64_t bytes = lb_effect_image_bytes(&plan->stores[attachment.store].image);
        group->bytes_loaded += attachment.loaded ? bytes : 0;
        group->bytes_stored += attachment.kept ? bytes : 0;
    }
}

lookback_result lb_effect_plan(struct lb_effect_plan *plan, const struct lb_effect_chain *chain,
                               struct lb_effect_limits limits)
{
    struct planner p = {chain, plan};
    plan->limits = limits;
    plan->store_count = chain->lent_count;
    memset(p.store_of, NOWHERE, sizeof p.store_of);
    for (uint32_t i = 0; i < chain->lent_count; i++) {
        plan->stores[i].image = chain->images[i];
        p.store_of[i] = (uint8_t)i;
    }
    name_values(&p);
    list_steps(&p);
    LB_TRY(form_groups(&p));
    for (uint32_t i = 0; i < plan->group_count; i++) {
        connect(&p, &plan->groups[i]);
        count_bytes(plan, &plan->groups[i]);
    }
    return LOOKBACK_OK;
}
