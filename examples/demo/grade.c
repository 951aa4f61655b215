#include "demo/grade.h"

#include <math.h>

enum { GREY = GRADE_LENT_COUNT + 1, SEPIA };

/* Each pass reads only its own pixel of the one before, so all three become one native pass. */
void grade_describe(lookback_effect_pass passes[GRADE_PASS_COUNT], double seconds)
{
    passes[0] = (lookback_effect_pass){
        .struct_size = sizeof *passes,
        .effect = LOOKBACK_EFFECT_COLOR_MATRIX,
        .name = "grey",
        .inputs = {{0, GRADE_SCENE}},
        .output = GREY,
        .matrix = {{0.4f, 1.1f, 0.3f}, {0.3f, 0.85f, 0.22f}, {0.2f, 0.55f, 0.14f}, {0, 0, 0, 1}},
    };
    passes[1] = (lookback_effect_pass){
        .struct_size = sizeof *passes,
        .effect = LOOKBACK_EFFECT_TINT,
        .name = "sepia",
        .inputs = {{0, GREY}},
        .output = SEPIA,
        .color = {1, 0.6f, 0.25f, 0.025f},
    };
    passes[2] = (lookback_effect_pass){
        .struct_size = sizeof *passes,
        .effect = LOOKBACK_EFFECT_MERGE,
        .name = "wipe",
        .inputs = {{0, GRADE_SCENE}, {1, SEPIA}},
        .output = GRADE_RESULT,
        .region = {(float)(0.5 + 0.2 * cos(1.5 * seconds)), 0, 1, 1},
    };
}
