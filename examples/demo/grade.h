/* The demo's effect chain: a small copy of the scene, over which sepia sweeps. Like the layers, it
 * is described free of any graphics API. */
#ifndef DEMO_GRADE_H
#define DEMO_GRADE_H

#include <lookback/effects.h>

enum { GRADE_SCENE = 1, GRADE_RESULT, GRADE_LENT_COUNT = GRADE_RESULT, GRADE_PASS_COUNT = 3 };

void grade_describe(lookback_effect_pass passes[GRADE_PASS_COUNT], double seconds);

#endif
