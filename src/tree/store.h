/*
 * The store of one level: one item per distinct square, so equal squares have equal ids.
 *
 * Items lie in an array in order of creation, and a separate index finds them by hash. Id 0 is the
 * empty square, and is not in the index. Any other empty item is a gap that threads left.
 */
#ifndef HL_TREE_STORE_H
#define HL_TREE_STORE_H

#include "base/memory.h"
#include "kernel/leaf.h"

#include <stdatomic.h>

typedef uint32_t node_id;

/* Bit 0 is east and bit 1 is south. */
enum quadrant {
    NW,
    NE,
    SW,
    SE,
};

/* The four quarters of a square. */
struct quad {
    node_id child[4];
};

struct node {
    struct quad quad;
    _Atomic uint32_t result;
};

struct store {
    struct block items;
};

#endif
