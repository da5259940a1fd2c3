/*
 * Noticing that a board repeats, by Brent's method: compare each state with an earlier one, the
 * anchor, and move the anchor up at ever longer intervals.
 */
#ifndef HL_STEP_REPEAT_H
#define HL_STEP_REPEAT_H

#include "step/motion.h"

/* Every `period` generations the pattern is the same, but moved. */
struct repeat {
    mpz_t period; /* 0 while none is known. */
    mpz_t move[2];
};

void repeat_init(struct repeat *repeat);
void repeat_destroy(struct repeat *repeat);

static inline bool repeat_is_known(const struct repeat *repeat)
{
    return mpz_sgn(repeat->period) > 0;
}

/* Skip as many whole periods as `remaining` holds. May collect. */
hl_status repeat_skip(const struct repeat *repeat, struct motion *motion, mpz_t remaining);

/* When the anchor was set. The state itself is kept by whoever compares. */
struct anchor {
    mpz_t generation;
    uint64_t comparisons, patience; /* The anchor moves when they are equal, as at first. */
};

void anchor_init(struct anchor *anchor);
void anchor_destroy(struct anchor *anchor);

static inline bool anchor_is_set(const struct anchor *anchor)
{
    return anchor->patience > 0;
}

/* Count a comparison that failed. True if the caller must now keep its state as the anchor. */
static inline bool anchor_is_due(struct anchor *anchor)
{
    return anchor->comparisons++ == anchor->patience;
}

void anchor_move(struct anchor *anchor, const mpz_t generation);

/* The pattern equals the anchor: note the period, unless a B0 rule is in its other phase. */
void repeat_found(struct repeat *repeat, const struct anchor *anchor, const struct motion *motion);

/* An anchor on the tree, which also finds repeats up to a translation where the grid allows it. */
struct tree_anchor {
    struct anchor when;
    struct cells cells;
    struct box bounds;
};

void tree_anchor_init(struct tree_anchor *anchor, const struct cells *cells);
void tree_anchor_destroy(struct tree_anchor *anchor);

/* Compare the pattern, whose cells have these `bounds`, with the anchor. May collect. */
hl_status tree_anchor_watch(struct tree_anchor *anchor, struct motion *motion,
                            const struct box *bounds, struct repeat *repeat);

#endif
