/* Running a chain on noise, and comparing every lent image with the model's. */
#ifndef TESTS_EFFECTS_TRIAL_H
#define TESTS_EFFECTS_TRIAL_H

#include "effects/backend.h"
#include "effects/model.h"
#include "effects/reference.h"
#include "support/fixture.h"

#define PASS(kind, ...)                                                                            \
    ((lookback_effect_pass){sizeof(lookback_effect_pass), LOOKBACK_EFFECT_##kind, __VA_ARGS__})
#define IMAGE(...) ((lookback_effect_image){sizeof(lookback_effect_image), __VA_ARGS__})
#define CHAIN(lent, all, ...)                                                                      \
    ((lookback_effect_chain){sizeof(lookback_effect_chain), .width = WIDTH, .height = HEIGHT,      \
                             .lent_count = (lent), .pass_count = COUNT_OF(all), .passes = (all),   \
                             __VA_ARGS__})

enum { SAMPLES = 4, MOST_LENT = 9 };

/* The files of own/, each for OpenGL and in one or more builds for Vulkan. */
typedef enum own_shader {
    OWN_SUM,           /* slot N times values[N], for all eight, fetched */
    OWN_SUM_SAMPLED,   /* slots 4 to 7 as textures */
    OWN_PRODUCT,       /* slot 2 times slot 5, plus values[20 to 23], fetched */
    OWN_PRODUCT_MS,    /* slot 2 fetched with several samples, and slot 5 a texture with one */
    OWN_PRODUCT_BY_ID, /* likewise, but it uses gl_SampleID */
    OWN_BLUR,          /* slot 0's neighbours along the row, and slot 1 fetched */
    OWN_GRADIENT,      /* no input */
    OWN_SPREAD,        /* from slot 0, where the samples lie one below another */
    OWN_GATHER         /* and back */
} own_shader;

/* Gives the pass that shader, and the name by which the model knows it. */
lookback_effect_pass with_shader(own_shader shader, lookback_effect_pass pass);

typedef struct trial {
    backend *on;
    lookback_effect_chain chain;
    void *effects;
    lookback_effect_plan plan;
    lent_image *lent[MOST_LENT];
    uint8_t before[MOST_LENT][SAMPLES][PICTURE_BYTES], after[MOST_LENT][SAMPLES][PICTURE_BYTES];
    observed seen;
} trial;

/* The chain's arrays must outlive the trial. Each sample of each image gets its own noise. */
trial *trial_start(backend *on, lookback_effect_chain chain);
/* `run` may be null. What it leaves becomes the input of the next run. */
void trial_run(trial *running, const lookback_effect_run *run);
/* Reads what that run left. `tolerance` is in 255ths. */
void trial_check(trial *running, const lookback_effect_run *run, int tolerance);
void trial_end(trial *running);

/* Starts, runs and checks. */
trial *trial_of(backend *on, lookback_effect_chain chain, int tolerance);

#endif
