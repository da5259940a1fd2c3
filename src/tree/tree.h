/*
 * A tree is the hash-consed quadtree of one rule: a store for each level. A square of level k has
 * 2^k cells a side; it is a leaf at LEAF_LEVEL and a node above. A forest is all the trees of one
 * engine, with the budget and threads that they share.
 *
 * Invariants:
 *   - Id 0 is the empty square at every level, and can be read like any other.
 *   - The children of a node are live and one level lower. They never change.
 *
 * Only a collection changes ids, and only functions that say "may collect" start one. An id held
 * across it must sit in a `struct cells`. Making a square may move its level's array, so pointers
 * from tree_leaf() last only until the next tree_make_leaf().
 */
#ifndef HL_TREE_TREE_H
#define HL_TREE_TREE_H

#include "base/map.h"
#include "base/pool.h"
#include "rule/rule.h"
#include "tree/store.h"

enum {
    /* Room for the largest count. Recursions go this deep, so keep their frames small. */
    TREE_MAX_LEVEL = 14000,
};

struct forest {
    struct memory memory;
    struct pool *pool;
    struct failure failure;
};

struct tree {
    struct forest *forest;
    unsigned planes;
    /*
     * Set when a square or memo entry could not be made, after which ids mean nothing. Recursions
     * return early on it, and whoever started them calls tree_check().
     */
    bool exhausted;
    struct store *stores;
};

struct quad tree_quad(const struct tree *tree, unsigned level, node_id id);

/* `tree->planes` planes. */
const struct leaf_plane *tree_leaf(const struct tree *tree, node_id id);

/* The node of `level` with these quarters. Gives 0 and sets `exhausted` if out of memory. */
node_id tree_make_node(struct tree *tree, unsigned level, struct quad quad);

/* As tree_make_node(), from `tree->planes` planes that do not lie in this tree. */
node_id tree_make_leaf(struct tree *tree, const struct leaf_plane *leaf);

/* Clear `exhausted`. If it was set, give HL_ERR_MEMORY and describe the shortage. */
hl_status tree_check(struct tree *tree);

/* A memo key for a square that is not empty. */
static inline struct map_key tree_key(unsigned level, node_id id, uint64_t detail)
{
    return (struct map_key){(uint64_t)level << 32 | id, detail};
}

/* Collect if much of the budget is in use. Call before work that cannot collect part-way. */
void forest_make_room(struct forest *forest);

#endif
