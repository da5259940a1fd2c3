/*
 * A tree is the hash-consed quadtree of one rule: a store for each level. A square of level k has
 * 2^k cells a side; it is a leaf at LEAF_LEVEL and a node above. A forest is all the trees of one
 * engine, with the budget and threads that they share.
 *
 * Invariants:
 *   - Id 0 is the empty square at every level, and can be read like any other.
 *   - The children of a node are live and one level lower. They never change.
 *   - A cached result may be dropped at any collection.
 *
 * Only a collection changes ids, and only functions that say "may collect" start one. An id held
 * across it must sit in a `struct cells` or a `struct root_list`. Making a square may move its
 * level's array, so pointers from tree_leaf() last only until the next tree_make_leaf().
 */
#ifndef HL_TREE_TREE_H
#define HL_TREE_TREE_H

#include "base/map.h"
#include "base/pool.h"
#include "rule/rule.h"
#include "tree/store.h"

#include <gmp.h>

enum {
    /* Room for the largest count. Recursions go this deep, so keep their frames small. */
    TREE_MAX_LEVEL = 14000,
};

/* A holder of working memory, which gives up what it can spare when only the roots are kept. */
struct hoard {
    void (*release)(void *context);
    void *context;
    struct hoard *next;
};

struct forest {
    struct memory memory;
    struct pool *pool;
    struct failure failure;
    struct tree *trees;
    struct hoard *hoards;
    uint64_t collections;
    bool always_collect; /* For tests: collect at every point where that is allowed. */
};

/* Ids of one level that a step is working on. They form a stack. */
struct root_list {
    unsigned level;
    bool results; /* The words are result words, and those without a result are left alone. */
    uint32_t *words;
    size_t count;
    struct root_list *below;
};

struct tree {
    struct forest *forest;
    struct tree *next;
    char *rule_name;
    unsigned planes;
    /*
     * Set when a square or memo entry could not be made, after which ids mean nothing. Recursions
     * return early on it, and whoever started them calls tree_check().
     */
    bool exhausted;
    struct store *stores; /* By level, from LEAF_LEVEL up to `top_level`. */
    unsigned top_level, level_capacity;
    uint64_t squares_made; /* One at a time, new or not: a measure of the work on geometry. */
    struct cells *handles;
    struct root_list *root_lists;

    /* Caches, which every collection empties. */
    struct map populations;
    struct map short_results;
    mpz_t long_count;           /* The latest count too long for a key of `short_results`, */
    uint64_t long_count_serial; /* and the number that stands for it there. */
};

/* Find or make the tree for `rule`. NULL if out of memory. */
struct tree *forest_tree(struct forest *forest, const struct rule *rule);

/* Take a tree without handles out of its forest. */
void tree_free(struct tree *tree);

/* The items in all stores. */
size_t forest_size(const struct forest *forest);

/* Make sure that the stores up to `level` exist, which may move them. False if out of memory. */
bool tree_reach(struct tree *tree, unsigned level);

static inline struct quad tree_quad(const struct tree *tree, unsigned level, node_id id)
{
    return id ? store_nodes(&tree->stores[level])[id].quad : (struct quad){{0}};
}

/* `tree->planes` planes. */
static inline const struct leaf_plane *tree_leaf(const struct tree *tree, node_id id)
{
    return store_item(&tree->stores[LEAF_LEVEL], id);
}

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

/* Put `value` in `memo`, or set `exhausted`. Gives `value`. */
uint64_t tree_remember(struct tree *tree, struct map *memo, struct map_key key, uint64_t value);

/* ---- collector.c ---- */

/* What a collection keeps besides the roots, from most to least. */
enum keep {
    KEEP_REUSED_LATELY, /* Results reused since the last collection but one. */
    KEEP_REUSED,        /* Results reused since the last collection. */
    KEEP_ROOTS,
};

/*
 * Drop the squares that are not needed, and slide the rest together. Keeps less than `keep` if that
 * would fill the budget. Cannot fail.
 */
void forest_collect(struct forest *forest, enum keep keep);

void forest_add_hoard(struct forest *forest, struct hoard *hoard);
void forest_remove_hoard(struct forest *forest, struct hoard *hoard);

/* Collect if much of the budget is in use. Call before work that cannot collect part-way. */
void forest_make_room(struct forest *forest);

#endif
