/*
 * The infinite plane as packed rows, for the plain stepper: patches of 64 x 64 cells, wherever
 * there is life.
 *
 * A patch keeps its last two generations. If neither it nor the cells round it differ from two
 * generations ago, its next state is the one that it already holds, so it sleeps. Still lifes and
 * blinkers, which are most of any ash, then cost nothing.
 */
#ifndef HL_STEP_SHEET_H
#define HL_STEP_SHEET_H

#include "kernel/kernel.h"
#include "tree/cells.h"

struct sheet {
    struct forest *forest;
    const struct kernel *kernel;
    unsigned planes;
    size_t max_patches;
    mpz_t origin[2]; /* The top left cell of patch (0, 0). */

    /* By patch number. Patch 0 is empty for good, and stands for every missing one. */
    struct block patches, cells;
    size_t count;
    uint32_t first_free;
    struct map numbers; /* By place. 0 for a patch that has been freed. */
    size_t in_use, sweep_at;

    struct block awake[2]; /* Lists of patches, by the parity of `age`. */
    size_t awake_count;
    uint64_t age; /* Generations since the cells were loaded. */
    bool stuck;   /* A patch could not be made: the cells are right, but cannot go on. */
};

/* Allocates nothing. */
void sheet_init(struct sheet *sheet, struct forest *forest, const struct kernel *kernel,
                unsigned planes);
void sheet_destroy(struct sheet *sheet);

/* Release the cells. */
void sheet_clear(struct sheet *sheet);

/* About how many patches these cells need, erring high. Infinite if they cannot be loaded. */
double sheet_size_for(const struct sheet *sheet, const struct box *bounds, const mpz_t population);

/* Both may collect. A load that finds no room for its patches sets `stuck`. */
hl_status sheet_load(struct sheet *sheet, const struct cells *cells);
hl_status sheet_store(const struct sheet *sheet, struct cells *cells);

/* Advance by one generation. The sheet must not be stuck. */
void sheet_step(struct sheet *sheet, const struct transition *transition);

void sheet_measure(struct sheet *sheet, mpz_t population, struct box *bounds);

#endif
