/* HashLife through a whole run: the length of each step, and on a bounded grid the watch for
 * repeats. */
#ifndef HL_STEP_STRIDER_H
#define HL_STEP_STRIDER_H

#include "step/repeat.h"

struct strider {
    struct tree_anchor anchor;
    struct box bounds;
    mpz_t step;

    unsigned step_log2;
    uint64_t short_steps;

    /* On the plane. */
    bool leaping; /* Take each count in one step, until that fails. */
    mpz_t origin; /* The generation that the last leap began at. */
    double seconds;

    /* On a torus: a round of steps at the best length, then trials of others. */
    bool exploring;
    unsigned best_log2;
    double best_cost; /* log2 of the work per generation. */
    uint64_t round_steps;
    uint64_t steps_done, work; /* At this length. */
    int64_t trial_work;        /* What the trials may yet use. */
};

void strider_init(struct strider *strider, const struct pattern *pattern);
void strider_destroy(struct strider *strider);

/* Look for a repeat, and set `step` for strider_step(): at most `remaining`. May collect. */
hl_status strider_plan(struct strider *strider, struct motion *motion, const mpz_t remaining,
                       struct repeat *repeat);

/*
 * Take the planned step. A leap that takes too long fails as if a deadline had passed. May collect.
 * After a step that was too slow or too large, the next plan is shorter.
 */
hl_status strider_step(struct strider *strider, struct motion *motion, mpz_t remaining);

#endif
