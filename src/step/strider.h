/* HashLife on a bounded grid: chooses the length of each step, and watches for repeats. */
#ifndef HL_STEP_STRIDER_H
#define HL_STEP_STRIDER_H

#include "step/repeat.h"

struct strider {
    struct tree_anchor anchor;
    struct box bounds;
    mpz_t step;

    /* On a torus, each length is tried for a round of steps. */
    unsigned step_log2;
    int direction;
    uint64_t round_steps, steps_done, work;
    double last_cost; /* Of the round before: log2 of the work per generation. */
};

void strider_init(struct strider *strider, const struct cells *cells);
void strider_destroy(struct strider *strider);

/* Look for a repeat, and set `step` for strider_step(): at most `remaining`. May collect. */
hl_status strider_plan(struct strider *strider, struct motion *motion, const mpz_t remaining,
                       struct repeat *repeat);

/* Take the planned step. May collect. After a failure, a shorter one is planned if there is one. */
hl_status strider_step(struct strider *strider, struct motion *motion, mpz_t remaining);

#endif
