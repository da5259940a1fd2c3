/* A pattern being advanced: what all the ways of stepping it share. */
#ifndef HL_STEP_MOTION_H
#define HL_STEP_MOTION_H

#include "step/hashlife.h"
#include "tree/pattern.h"

struct motion {
    struct pattern *pattern;
    struct control *control;
    struct hashlife *hashlife;
    bool alternates;
    size_t squares_kept; /* By motion_drop_garbage(). */
    struct transition by_parity[2];
};

/* Whether the next generation takes the second of a B0 rule's two steps. */
static inline bool motion_is_odd(const struct motion *motion)
{
    return motion->alternates && mpz_odd_p(motion->pattern->generation);
}

/* Count `generations` as done. */
static inline void motion_count(struct motion *motion, mpz_t remaining, const mpz_t generations)
{
    mpz_add(motion->pattern->generation, motion->pattern->generation, generations);
    mpz_sub(remaining, remaining, generations);
}

/* Collect if the squares have multiplied, or a long series would fill the budget with old states.
 */
static inline void motion_drop_garbage(struct motion *motion)
{
    const size_t least_garbage = 1 << 18;
    struct forest *forest = motion->pattern->forest;
    if (motion->squares_kept == 0)
        motion->squares_kept = forest_size(forest);
    if (forest_size(forest) > 4 * motion->squares_kept + least_garbage) {
        forest_collect(forest, KEEP_REUSED_LATELY);
        motion->squares_kept = forest_size(forest);
    }
}

#endif
