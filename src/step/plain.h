/* The plain stepper: every cell of every generation, on a finite grid. */
#ifndef HL_STEP_PLAIN_H
#define HL_STEP_PLAIN_H

#include "step/board.h"
#include "step/repeat.h"

struct plain {
    struct board board;
    struct anchor anchor; /* Of the board's snapshot. */
    struct cells mirror;  /* What the board holds, if `loaded`. */
    bool loaded;
    double generation_seconds; /* An estimate at first, and then as measured. */
    double transfer_seconds;   /* Likewise: from the tree to the board and back. */
    size_t squares_kept;       /* By the last collection. */
};

/* Allocates no board yet, so any finite grid will do. */
void plain_init(struct plain *plain, const struct motion *motion);
void plain_destroy(struct plain *plain);

/* Allocate the board, or say why not with HL_ERR_UNSUPPORTED. May collect. */
hl_status plain_prepare(struct plain *plain);

/*
 * Advance for about `seconds`, or until `remaining` is 0 or a repeat is found. The pattern's cells
 * are then up to date. May collect.
 */
hl_status plain_advance(struct plain *plain, struct motion *motion, mpz_t remaining, double seconds,
                        struct repeat *repeat);

#endif
