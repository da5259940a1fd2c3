/* Macrocell files divide a leaf into tiles of 8 x 8 cells: one word a plane, one byte a row. */
#ifndef HL_FORMAT_TILE_H
#define HL_FORMAT_TILE_H

#include "kernel/leaf.h"

enum {
    TILE_LEVEL = 3,
    TILE_SIDE = 1 << TILE_LEVEL,
    TILE_ROW_MASK = (1 << TILE_SIDE) - 1,
    TILES_ACROSS = LEAF_SIDE / TILE_SIDE,
    LEAF_TILES = TILES_ACROSS * TILES_ACROSS,
};

/* A leaf's tiles are numbered row by row. This is the number of a quarter of a quarter. */
static inline unsigned tile_number(unsigned quarter, unsigned inner)
{
    return (quarter / 2 * 2 + inner / 2) * TILES_ACROSS + quarter % 2 * 2 + inner % 2;
}

static inline void swap_bits(uint64_t *high, uint64_t *low, unsigned distance, uint64_t mask)
{
    uint64_t differences = (*high >> distance ^ *low) & mask;
    *high ^= differences << distance;
    *low ^= differences;
}

/* Turn four tiles side by side into words that hold the rows i and i + 4, or the reverse. */
static inline void transpose_bytes(uint64_t words[TILES_ACROSS])
{
    swap_bits(&words[0], &words[1], 8, UINT64_C(0x00ff00ff00ff00ff));
    swap_bits(&words[2], &words[3], 8, UINT64_C(0x00ff00ff00ff00ff));
    swap_bits(&words[0], &words[2], 16, UINT64_C(0x0000ffff0000ffff));
    swap_bits(&words[1], &words[3], 16, UINT64_C(0x0000ffff0000ffff));
}

static inline void tiles_from_plane(uint64_t tiles[LEAF_TILES], const struct leaf_plane *plane)
{
    for (unsigned y = 0; y < LEAF_SIDE; y += TILE_SIDE, tiles += TILES_ACROSS) {
        for (unsigned i = 0; i < TILES_ACROSS; i++)
            tiles[i] = plane->rows[leaf_row(y + i)] | (uint64_t)plane->rows[leaf_row(y + i + 4)]
                                                          << LEAF_SIDE;
        transpose_bytes(tiles);
    }
}

/* Spoils `tiles`. */
static inline void plane_from_tiles(struct leaf_plane *plane, uint64_t tiles[LEAF_TILES])
{
    for (unsigned y = 0; y < LEAF_SIDE; y += TILE_SIDE, tiles += TILES_ACROSS) {
        transpose_bytes(tiles);
        for (unsigned i = 0; i < TILES_ACROSS; i++) {
            plane->rows[leaf_row(y + i)] = (uint32_t)tiles[i];
            plane->rows[leaf_row(y + i + 4)] = (uint32_t)(tiles[i] >> LEAF_SIDE);
        }
    }
}

#endif
