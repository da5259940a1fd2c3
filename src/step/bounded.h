/* Advancing on a bounded grid: by the tree or the plain stepper, whichever is faster just now. */
#ifndef HL_STEP_BOUNDED_H
#define HL_STEP_BOUNDED_H

#include "step/plain.h"
#include "step/strider.h"

struct bounded {
    struct repeat repeat;
    struct strider strider;
    struct plain plain; /* If `finite`. */
    bool finite;
    bool board_fits; /* So far as is known. */
    bool on_board;
    double credit; /* The seconds that the tree may yet lose against the plain stepper. */
    double stake;  /* The credit that it gets for a trial. */
};

void bounded_init(struct bounded *bounded, const struct motion *motion);
void bounded_destroy(struct bounded *bounded);

/* Advance until `remaining`, which it counts down, is 0. May collect. */
hl_status bounded_advance(struct bounded *bounded, struct motion *motion, mpz_t remaining);

#endif
