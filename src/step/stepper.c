#include "step/stepper.h"

#include "step/plane.h"

#include <stdlib.h>

struct stepper {
    struct plane_pace pace;
    struct motion motion;
};

hl_status stepper_new(struct pattern *pattern, struct control *control, struct stepper **out)
{
    struct failure *failure = &pattern->forest->failure;
    /* Not cleared, since the circuits are large and mostly unused. */
    struct stepper *stepper = malloc(sizeof *stepper);
    *out = NULL;
    if (!stepper)
        return FAIL_NO_MEMORY(failure);
    struct motion *motion = &stepper->motion;
    stepper->pace = (struct plane_pace){0};
    motion->pattern = pattern;
    motion->control = control;
    motion->alternates = rule_alternates(&pattern->rule);
    motion->hashlife =
        hashlife_new(pattern->cells.tree, motion->by_parity, motion->alternates, control);
    hl_status status = motion->hashlife
                           ? transition_compile(motion->by_parity, &pattern->rule, failure)
                           : FAIL_NO_MEMORY(failure);
    if (status == HL_OK)
        *out = stepper;
    else
        stepper_free(stepper);
    return status;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    hashlife_free(stepper->motion.hashlife);
    free(stepper);
}

hl_status stepper_advance(struct stepper *stepper, const mpz_t generations)
{
    struct motion *motion = &stepper->motion;
    if (motion->pattern->grid.kind != GRID_INFINITE)
        return FAIL(&motion->pattern->forest->failure, HL_ERR_UNSUPPORTED,
                    "bounded grids cannot be run yet");
    mpz_t remaining;
    mpz_init_set(remaining, generations);
    hl_status status = control_poll(motion->control, motion->pattern->forest, remaining, 0);
    if (status == HL_OK)
        status = plane_advance(motion, &stepper->pace, remaining);
    mpz_clear(remaining);
    return status;
}
