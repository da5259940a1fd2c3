/* Filling in what a board's cells see beyond its edges, and beyond their own band. */
#ifndef HL_STEP_RING_H
#define HL_STEP_RING_H

#include "step/board.h"

/* A cell of the ring and the one that it stands for, in bits from row 0 of column 0. */
struct ghost {
    int64_t source, place;
};

/* Fill the board's list of ghosts, which has room for them. */
void ring_list_ghosts(struct board *board);

void ring_fill(const struct board *board, struct bands *buffer);

/*
 * If all edges are whole, that can be done piecemeal: above and below any columns once they are
 * computed, and left and right once the first and last are.
 */
void ring_fill_columns(const struct board *board, struct bands *buffer, long first, long end);
void ring_fill_sides(const struct board *board, struct bands *buffer);

#endif
