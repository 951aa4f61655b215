/* A plan as the host sees it. */
#ifndef LB_EFFECT_REPORT_H
#define LB_EFFECT_REPORT_H

#include "compose/effect_plan.h"

/* Fills in all but the memory. The caller frees `report->text`. */
lookback_result lb_effect_report(lookback_effect_plan *report, const struct lb_effect_chain *chain,
                                 const struct lb_effect_plan *plan);

#endif
