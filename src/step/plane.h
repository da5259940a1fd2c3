/* Advancing on the infinite plane, so that a run that is stopped has something to show. */
#ifndef HL_STEP_PLANE_H
#define HL_STEP_PLANE_H

#include "step/motion.h"

/* All zero at first. */
struct plane_pace {
    bool climbing; /* A single step proved too long, so take a ladder of them. */
    unsigned step_log2;
    double seconds; /* Spent on the ladder. */
};

/* Advance until `remaining`, which it counts down, is 0. May collect. */
hl_status plane_advance(struct motion *motion, struct plane_pace *pace, mpz_t remaining);

#endif
