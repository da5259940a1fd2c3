/* Advancing a pattern by any count, on any grid, by whichever method suits it. */
#ifndef HL_STEP_STEPPER_H
#define HL_STEP_STEPPER_H

#include "step/control.h"
#include "tree/pattern.h"

/* The compiled rule, and what has been learnt about one pattern's future. */
struct stepper;

/*
 * Make a stepper for `pattern`, which must outlive it. While it lasts, only it may change the
 * pattern, bar the cells and generation on the infinite plane. Fails with HL_ERR_UNSUPPORTED if the
 * rule cannot be run.
 */
hl_status stepper_new(struct pattern *pattern, struct control *control, struct stepper **out);
void stepper_free(struct stepper *stepper);

/*
 * Advance the pattern's cells and generation. May collect. After a failure the pattern is exact at
 * some generation on the way.
 */
hl_status stepper_advance(struct stepper *stepper, const mpz_t generations);

/*
 * For a series that needs only measures. A lazy advance may leave the pattern's cells behind its
 * generation, so that nothing but these three may use the pattern until it has been settled.
 */
hl_status stepper_advance_lazily(struct stepper *stepper, const mpz_t generations);
hl_status stepper_measure(struct stepper *stepper, mpz_t population, struct box *bounds);

/* Gives `status`, unless settling fails too and the pattern goes back to an earlier generation. */
hl_status stepper_settle(struct stepper *stepper, hl_status status);

#endif
