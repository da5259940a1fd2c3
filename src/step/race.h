/* Advancing by the tree or the plain stepper, whichever is faster just now. */
#ifndef HL_STEP_RACE_H
#define HL_STEP_RACE_H

#include "step/plain.h"
#include "step/strider.h"

struct race {
    struct repeat repeat;
    struct strider strider;
    struct plain plain;
    bool plain_leads;
    double credit; /* The seconds that the tree may yet lose against the plain stepper. */
    double stake;  /* The credit that it gets for a trial. */
    double tree_seconds;
    double next_estimate; /* When the plain stepper's estimates are due again. */
    bool started;
};

void race_init(struct race *race, const struct motion *motion);
void race_destroy(struct race *race);

/*
 * Advance until `remaining`, which it counts down, is 0. May collect. The plain stepper may be left
 * ahead of the pattern's cells, even after a failure.
 */
hl_status race_advance(struct race *race, struct motion *motion, mpz_t remaining);

/*
 * Bring the pattern's cells up to date. If the plain stepper's will not fit, and with `may_redo`,
 * the tree goes over the same generations, since it can do with less. May collect.
 */
hl_status race_settle(struct race *race, struct motion *motion, bool may_redo);

/* Count the `seconds` that it took to settle or measure, against whichever method made the state.
 */
void race_charge(struct race *race, bool plain, double seconds);

#endif
