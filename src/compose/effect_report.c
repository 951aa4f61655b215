#include "compose/effect_report.h"

#include "base/array.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *why_a_texture(enum lb_effect_access access)
{
    return access == LB_EFFECT_FOR_NEIGHBORS ? "reads neighbouring pixels of"
                                             : "has a shader that declares a texture for";
}

static void explain(struct lb_bytes *text, const struct lb_effect_plan *plan,
                    const struct lb_effect_pass *pass, struct lb_effect_reason reason)
{
    if (reason.split)
        lb_append_format(text, "  not merged with the one before: ");
    switch (reason.split) {
    case LB_SPLIT_NONE:
        break;
    case LB_SPLIT_ASKED:
        lb_append_format(text, "merging is switched off\n");
        break;
    case LB_SPLIT_NO_FETCH:
        lb_append_format(text, "there is no framebuffer fetch\n");
        break;
    case LB_SPLIT_SHAPE:
        lb_append_format(text, "%s has another size or number of samples\n", pass->title);
        break;
    case LB_SPLIT_TEXTURE:
        lb_append_format(text, "%s %s image %u\n", pass->title,
                         why_a_texture(pass->slots[reason.slot].access),
                         pass->slots[reason.slot].image + 1);
        break;
    case LB_SPLIT_SAMPLED:
        lb_append_format(text, "%s writes or fetches an image that is sampled there\n",
                         pass->title);
        break;
    case LB_SPLIT_FETCHED:
        lb_append_format(text,
                         "with %s, slot %u would be fetched, and the device's limit is %u inputs\n",
                         pass->title, reason.slot, plan->limits.fetched);
        break;
    case LB_SPLIT_ATTACHMENTS:
        lb_append_format(text, "%s would exceed the device's limit of %u attachments\n",
                         pass->title, plan->limits.attachments);
        break;
    }
}

static void describe_step(struct lb_bytes *text, const struct lb_effect_chain *chain,
                          const struct lb_effect_step *step)
{
    const struct lb_effect_pass *pass = &chain->passes[step->pass];
    lb_append_format(text, "  %s:", pass->title);
    for (uint32_t slot = 0; slot < LB_EFFECT_SLOTS; slot++)
        if (step->sources[slot].used)
            lb_append_format(text, " %s %u,", step->sources[slot].fetched ? "fetches" : "samples",
                             pass->slots[slot].image + 1);
    lb_append_format(text, " writes %u\n", pass->output + 1);
}

static void describe_group(struct lb_bytes *text, const struct lb_effect_chain *chain,
                           const struct lb_effect_plan *plan, uint32_t index)
{
    const struct lb_effect_group *group = &plan->groups[index];
    lb_append_format(text, "Native pass %u: %ux%u", index + 1, group->size.width,
                     group->size.height);
    if (group->samples > 1)
        lb_append_format(text, " with %u samples", group->samples);
    if (group->end - group->first > 1)
        lb_append_format(text, ", %u passes merged", group->end - group->first);
    lb_append_format(text, ", loads %" PRIu64 " bytes, stores %" PRIu64 "\n", group->bytes_loaded,
                     group->bytes_stored);
    explain(text, plan, &chain->passes[plan->steps[group->first].pass], group->reason);
    for (uint32_t step = group->first; step < group->end; step++)
        describe_step(text, chain, &plan->steps[step]);
}

static void describe_method(struct lb_bytes *text, const struct lb_effect_limits *limits)
{
    lb_append_format(text, "Method: %s", limits->method);
    if (limits->fetched)
        lb_append_format(text, ", up to %u inputs fetched by a pass", limits->fetched);
    if (limits->attachments)
        lb_append_format(text, ", up to %u attachments in a native pass", limits->attachments);
    lb_append_format(text, "\n");
}

lookback_result lb_effect_report(lookback_effect_plan *report, const struct lb_effect_chain *chain,
                                 const struct lb_effect_plan *plan)
{
    struct lb_bytes text = {0};
    describe_method(&text, &plan->limits);
    report->native_passes = plan->group_count;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        describe_group(&text, chain, plan, i);
        report->bytes_loaded += plan->groups[i].bytes_loaded;
        report->bytes_stored += plan->groups[i].bytes_stored;
    }
    for (uint32_t pass = 0, step = 0; pass < chain->pass_count; pass++) {
        if (step < plan->step_count && plan->steps[step].pass == pass)
            step++;
        else
            lb_append_format(&text, "Left out: %s, whose output is not used\n",
                             chain->passes[pass].title);
    }
    for (uint32_t store = chain->lent_count; store < plan->store_count; store++)
        ++*(plan->stores[store].transient ? &report->transient_images : &report->stored_images);
    lb_append_format(&text, "Intermediate images: %u stored, %u transient\n", report->stored_images,
                     report->transient_images);
    lb_append_format(
        &text, "Computed for a tile-based GPU: %" PRIu64 " bytes loaded, %" PRIu64 " stored\n",
        report->bytes_loaded, report->bytes_stored);
    lb_append(&text, "", 1);
    if (text.failed) {
        free(text.items);
        return LB_OUT_OF_MEMORY();
    }
    report->text = (const char *)text.items;
    return LOOKBACK_OK;
}
