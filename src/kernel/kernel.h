/*
 * The kernel: generations on packed cells, for both the tree's leaves and the plain stepper.
 *
 * Cells are cut into eight horizontal bands, and each lane of a vector works on one band. The rows
 * above and below a vector are then simply other vectors, and only a band's first and last rows
 * need cells from another lane.
 */
#ifndef HL_KERNEL_KERNEL_H
#define HL_KERNEL_KERNEL_H

#include "kernel/leaf.h"
#include "rule/transition.h"

#include <stdalign.h>

enum {
    BANDS = 8,
    KERNEL_MAX_GENERATIONS = LEAF_SIDE / 2,
    PATCH_LEVEL = 6, /* A patch is a square of BAND_ROWS `struct bands` for each plane. */
    PATCH_SIDE = 1 << PATCH_LEVEL,
    PATCH_AROUND = 9, /* A patch and its neighbours, row by row. */
    PATCH_ITSELF = 4,
};

/* The same 64 columns of the same row of every band. Bit 0 is the westmost. */
struct bands {
    alignas(64) uint64_t word[BANDS];
};

/*
 * Part of a board. The rows of a column are adjacent in memory. The rows and columns just outside
 * are read too.
 */
struct tile {
    const struct bands *from;
    struct bands *to;
    size_t rows; /* A multiple of BAND_ROWS. */
    size_t columns;
    size_t column_step, plane_step;
};

/* The live cells of a patch. The box, by axis, means nothing if there are none. */
struct headcount {
    uint16_t population;
    uint8_t min[2], max[2];
};

struct kernel {
    const char *name;

    /*
     * Advance the square made of four leaves (NW, NE, SW, SE) by up to KERNEL_MAX_GENERATIONS, and
     * give its centre. The generations use the two `transitions` in turn.
     */
    void (*advance_square)(const struct transition *const transitions[2], unsigned generations,
                           const struct leaf_plane *const quarters[4], struct leaf_plane *centre);

    /* Advance by one generation. */
    void (*advance_tile)(const struct transition *transition, const struct tile *tile);

    /*
     * Advance the middle patch by one generation, into `next`. Gives a bit for each of the nine
     * that holds or touches a cell in which `next` has changed.
     */
    unsigned (*advance_patch)(const struct transition *transition,
                              const struct bands *const around[PATCH_AROUND], struct bands *next);

    struct headcount (*count_patch)(const struct bands *patch, unsigned planes);
};

/* The variants that this processor can run, the fastest at index 0, and then NULL. */
const struct kernel *kernel_variant(unsigned index);

#endif
