/* The reference chain, which the benchmark shares: blend 20% red into the left two thirds,
 * separately 20% blue into the right two thirds, and take one half of the picture from each. */
#ifndef TESTS_EFFECTS_REFERENCE_H
#define TESTS_EFFECTS_REFERENCE_H

#include <lookback/effects.h>

enum { REFERENCE_PASSES = 3 };

/* Writes `rounds` times that many passes, from image 1 to `output`, which is 1 or 2. */
static inline void reference_passes(lookback_effect_pass *passes, uint32_t rounds, uint32_t output)
{
    enum { RED = 3, BLUE, BETWEEN };
    for (uint32_t round = 0; round < rounds; round++, passes += REFERENCE_PASSES) {
        const uint32_t input = round ? BETWEEN : 1;
        passes[0] = (lookback_effect_pass){
            sizeof *passes,          LOOKBACK_EFFECT_TINT, "red",
            .inputs = {{0, input}},  .output = RED,        .region = {0, 0, 2.0F / 3, 1},
            .color = {1, 0, 0, 0.2F}};
        passes[1] = (lookback_effect_pass){
            sizeof *passes,          LOOKBACK_EFFECT_TINT, "blue",
            .inputs = {{0, input}},  .output = BLUE,       .region = {1.0F / 3, 0, 1, 1},
            .color = {0, 0, 1, 0.2F}};
        passes[2] = (lookback_effect_pass){
            sizeof *passes, LOOKBACK_EFFECT_MERGE, .inputs = {{0, RED}, {1, BLUE}},
            .output = round + 1 < rounds ? BETWEEN : output, .region = {0, 0.5F, 1, 1}};
    }
}

#endif
