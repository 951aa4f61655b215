/* The program of an effect's step, with declarations to suit the plan. Slot N is texture unit N. */
#ifndef LB_GL_EFFECT_PROGRAM_H
#define LB_GL_EFFECT_PROGRAM_H

#include "compose/effect_plan.h"
#include "gpu/opengl/state.h"

struct lb_gl_effect_program {
    GLuint name;
    GLint constants;
    /* One for each sample, masking the others, unless fetching alone tells the samples apart. */
    uint32_t draws;
};

/* Leaves it in use. Delete `program->name` whatever the result. */
lookback_result lb_gl_effect_program_create(struct lb_gl_state *state,
                                            const struct lb_effect_chain *chain,
                                            const struct lb_effect_group *group,
                                            const struct lb_effect_step *step,
                                            struct lb_gl_effect_program *program);

#endif
