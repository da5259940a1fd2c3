/* Macrocell files divide a leaf into tiles of 8 x 8 cells: one word a plane, one byte a row. */
#ifndef HL_FORMAT_TILE_H
#define HL_FORMAT_TILE_H

#include "kernel/leaf.h"

enum {
    TILE_LEVEL = 3,
    TILE_SIDE = 1 << TILE_LEVEL,
    TILE_ROW_MASK = (1 << TILE_SIDE) - 1,
};

/* The tile whose top left cell is (x, y). */
static inline uint64_t tile_of_leaf(const struct leaf_plane *plane, unsigned x, unsigned y)
{
    uint64_t tile = 0;
    for (unsigned row = 0; row < TILE_SIDE; row++)
        tile |= (uint64_t)(plane->rows[leaf_row(y + row)] >> x & TILE_ROW_MASK) << row * TILE_SIDE;
    return tile;
}

/* The reverse, into cells that are dead. */
static inline void tile_into_leaf(struct leaf_plane *plane, unsigned x, unsigned y, uint64_t tile)
{
    for (unsigned row = 0; row < TILE_SIDE; row++)
        plane->rows[leaf_row(y + row)] |= (uint32_t)(tile >> row * TILE_SIDE & TILE_ROW_MASK) << x;
}

#endif
