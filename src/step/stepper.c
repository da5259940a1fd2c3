#include "step/stepper.h"

#include "step/bounded.h"
#include "step/plane.h"

#include <stdlib.h>

struct stepper {
    bool on_plane;
    union {
        struct plane_pace pace;
        struct bounded bounded;
    };
    struct motion motion;
};

static hl_status start_motion(struct motion *motion, struct pattern *pattern,
                              struct control *control)
{
    struct failure *failure = &pattern->forest->failure;
    TRY(transition_compile(motion->by_parity, &pattern->rule, failure));
    motion->pattern = pattern;
    motion->control = control;
    motion->alternates = rule_alternates(&pattern->rule);
    motion->hashlife =
        hashlife_new(pattern->cells.tree, motion->by_parity, motion->alternates, control);
    return motion->hashlife ? HL_OK : FAIL_NO_MEMORY(failure);
}

hl_status stepper_new(struct pattern *pattern, struct control *control, struct stepper **out)
{
    /* Not cleared, since the circuits are large and mostly unused. */
    struct stepper *stepper = malloc(sizeof *stepper);
    hl_status status = stepper ? start_motion(&stepper->motion, pattern, control)
                               : FAIL_NO_MEMORY(&pattern->forest->failure);
    if (status != HL_OK) {
        free(stepper);
        *out = NULL;
        return status;
    }
    stepper->on_plane = pattern->grid.kind == GRID_INFINITE;
    if (stepper->on_plane)
        stepper->pace = (struct plane_pace){0};
    else
        bounded_init(&stepper->bounded, &stepper->motion);
    *out = stepper;
    return HL_OK;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    hashlife_free(stepper->motion.hashlife);
    if (!stepper->on_plane)
        bounded_destroy(&stepper->bounded);
    free(stepper);
}

hl_status stepper_advance(struct stepper *stepper, const mpz_t generations)
{
    struct motion *motion = &stepper->motion;
    struct forest *forest = motion->pattern->forest;
    if (motion->control->method == HL_METHOD_PLAIN && !grid_is_finite(&motion->pattern->grid))
        return FAIL(&forest->failure, HL_ERR_UNSUPPORTED,
                    "the plain stepper needs a finite grid, such as a torus");
    if (mpz_sgn(generations) > 0) {
        TRY(control_poll(motion->control, forest, generations, 0));
        motion->pattern->positioned = true;
    }
    mpz_t remaining;
    mpz_init_set(remaining, generations);
    hl_status status = stepper->on_plane ? plane_advance(motion, &stepper->pace, remaining)
                                         : bounded_advance(&stepper->bounded, motion, remaining);
    mpz_clear(remaining);
    return status;
}
