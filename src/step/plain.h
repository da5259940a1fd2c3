/*
 * The plain stepper: every generation in turn, on a board for a finite grid or a sheet for the
 * infinite plane.
 *
 * While it is `ahead`, the pattern's generation is its own but the pattern's cells are old.
 * plain_settle() brings them up to date.
 */
#ifndef HL_STEP_PLAIN_H
#define HL_STEP_PLAIN_H

#include "step/board.h"
#include "step/repeat.h"
#include "step/sheet.h"

struct plain {
    bool finite;
    struct board board;
    struct anchor anchor; /* Of the board's snapshot. */
    struct sheet sheet;

    bool loading, loaded, ahead;
    struct cells settled; /* The pattern when it was last up to date. */
    mpz_t settled_at;

    /* Estimates at first, and then as measured. Infinite where it cannot be used. */
    double generation_seconds;
    double transfer_seconds; /* From the tree and back. */
    double showing_seconds;  /* To show a state at the end of an advance. */
    double size;             /* That these are for, in vectors. */
};

/* Allocates no cells yet. The grid is finite, or the plane. */
void plain_init(struct plain *plain, const struct motion *motion);
void plain_destroy(struct plain *plain);

/* Release all the memory that can be had again: the cells too, unless they are the only copy. */
void plain_release_spare(struct plain *plain);

/* Make the estimates infinite. On the plane they recover if the pattern shrinks. */
void plain_retire(struct plain *plain);

/* Bring the estimates in line with the pattern's size. May collect. */
hl_status plain_estimate(struct plain *plain, const struct motion *motion);

bool plain_is_loaded(const struct plain *plain, const struct motion *motion);

/* Get ready to advance, or say why not with HL_ERR_UNSUPPORTED. May collect. */
hl_status plain_load(struct plain *plain, const struct motion *motion);

/*
 * Advance for about `seconds`, or until `remaining` is 0, a repeat is found, or a sheet runs out
 * of room. It is then `stuck`, and must be settled.
 */
hl_status plain_advance(struct plain *plain, struct motion *motion, mpz_t remaining, double seconds,
                        struct repeat *repeat);

/* On failure the pattern goes back to when it was last up to date. May collect. */
hl_status plain_settle(struct plain *plain, struct motion *motion, struct repeat *repeat);

#endif
