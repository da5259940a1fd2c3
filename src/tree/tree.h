/*
 * A tree is the hash-consed quadtree of one rule. A square of level k has 2^k cells a side; it is a
 * leaf at the tree's leaf level, and a node above. Each level has a store of its squares, and one
 * of memos: the cache of all that is worked out about squares and worth keeping, bar full results.
 *
 * Invariants, checked by tree_verify():
 *   - Id 0 is the empty square at every level, and can be read like any other.
 *   - The children of a node are live and one level lower. They never change.
 *   - A result or a memo names only live squares. It may be dropped at any collection.
 *
 * Only a collection changes ids, and only functions that say "may collect" start one. An id held
 * across it must sit in a `struct cells` or a `struct root_source`. Making a square may move its
 * level's array, so pointers from tree_leaf() last only until the next tree_make_leaf().
 */
#ifndef HL_TREE_TREE_H
#define HL_TREE_TREE_H

#include "base/map.h"
#include "kernel/automaton.h"
#include "tree/store.h"

#include <gmp.h>

enum {
    TREE_MAX_LEVEL = 14000, /* Room for the largest count. */
};

/* ---- Results ---- */

/* How lately a result was reused, which decides whether a collection keeps it. */
enum result_age {
    RESULT_UNKNOWN,
    RESULT_UNUSED,      /* Not reused lately. */
    RESULT_USED_BEFORE, /* Reused before the last collection. */
    RESULT_USED,        /* Reused since. */
};

/*
 * An age and an id. While the age is RESULT_UNKNOWN there is no id: the rest is 0, or belongs to
 * the step that is finding the result.
 */
typedef uint32_t result_word;

static inline result_word result_make(node_id id, enum result_age age)
{
    return (result_word)age << STORE_ID_BITS | id;
}

static inline enum result_age result_age(result_word word)
{
    return (enum result_age)(word >> STORE_ID_BITS);
}

static inline node_id result_id(result_word word)
{
    return word & ((UINT32_C(1) << STORE_ID_BITS) - 1);
}

static inline bool result_is_known(result_word word)
{
    return result_age(word) != RESULT_UNKNOWN;
}

struct node {
    struct quad quad;
    _Atomic result_word result; /* Its full result: see engine/hashlife/result.h. */
};

/* ---- Memos ---- */

enum memo_kind {
    MEMO_POPULATION = 1, /* `number`. */
    MEMO_POPULATION_SUM, /* `number`, over generations: see analysis/proof/population_sum.c. */
    MEMO_MOTION,         /* `result`, but with the id of one of the tree's motions. */
    MEMO_SHORT_RESULT,   /* `result`, after the generations that `detail` stands for. */
    MEMO_PAIR_RESULT,    /* The same for two layers, with `partner_result`. */
};

enum {
    MEMO_DETAIL_BITS = 56,
};

struct memo_key {
    node_id square, partner; /* Of the memo's level, which is above the leaves. */
    uint64_t kind_and_detail;
};

static inline struct memo_key memo_key_of(enum memo_kind kind, node_id square, node_id partner,
                                          uint64_t detail)
{
    return (struct memo_key){square, partner, (uint64_t)kind << MEMO_DETAIL_BITS | detail};
}

/* Its value starts as 0. */
struct memo {
    struct memo_key key;
    union {
        struct {
            _Atomic result_word result; /* One level lower. */
            node_id partner_result;
        };
        uint64_t number;
    };
};

static inline uint64_t memo_detail(const struct memo *memo)
{
    return memo->key.kind_and_detail % (UINT64_C(1) << MEMO_DETAIL_BITS);
}

static inline enum memo_kind memo_kind(const struct memo *memo)
{
    return (enum memo_kind)(memo->key.kind_and_detail >> MEMO_DETAIL_BITS);
}

/* Whether the value names squares. Any other means nothing to the collector. */
static inline bool memo_has_result(const struct memo *memo)
{
    return memo_kind(memo) >= MEMO_SHORT_RESULT;
}

/* ---- Roots ---- */

/* An id and its level. Not a handle: a collection makes it stale. */
struct square {
    node_id id;
    unsigned level;
};

/* A handle on a square: see cells.h. All zero is one that is not open. */
struct cells {
    struct tree *tree;
    struct square root;
    struct cells *previous, *next;
};

/* Gives the id that an item of `store` has from now on. */
typedef node_id root_visit_fn(const struct store *store, node_id id);

/* Ids that a step is working on. */
struct root_source {
    /* Replace each id by what `visit` gives. */
    void (*visit_all)(struct root_source *source, root_visit_fn *visit);
};

/* ---- Trees ---- */

struct level {
    struct store squares, memos;
};

/* Trees of one kind are the same tree. */
struct tree_kind {
    uint64_t rule_hash;
    unsigned planes;
    unsigned leaf_level;
    size_t leaf_bytes;
};

struct tree {
    struct forest *forest;
    struct tree *next;
    struct tree *owner; /* If not NULL, this is an engine's form of that, and lasts as long. */
    uint64_t rule_hash;
    struct automaton *automaton; /* The rule, compiled when it is first run. */
    unsigned planes, leaf_level;
    size_t leaf_bytes;
    /*
     * Set when a square or memo entry could not be made, or a limit was reached, after which ids
     * mean nothing. Recursions return early on it, and whoever started them calls tree_check().
     */
    bool exhausted;
    struct level *levels; /* From `leaf_level` up to `top_level`. */
    unsigned top_level, level_capacity;
    uint64_t work; /* Squares and memo entries made one at a time, new or not. */
    struct cells *handles;
    struct root_source *step; /* Or NULL. */

    struct store motions;    /* See engine/streams. Made when it is needed, and never collected. */
    uint64_t motions_serial; /* Tells its memos from those of earlier such stores. */

    mpz_t long_count;           /* The latest count too long for a memo's detail, */
    uint64_t long_count_serial; /* and the number that stands for it there. */
};

/* Find or make the tree of `kind`. NULL if out of memory. */
struct tree *forest_tree(struct forest *forest, const struct tree_kind *kind);

/* Take a tree without handles out of its forest. */
void tree_free(struct tree *tree);

/* Give the tree its automaton, unless it has one. `rule` is the tree's. */
hl_status tree_compile(struct tree *tree, const struct rule *rule);

/* The items in all stores. */
size_t forest_size(const struct forest *forest);

/* Make sure that the stores up to `level` exist, which may move them. False if out of memory. */
bool tree_reach(struct tree *tree, unsigned level);

/* As store_reserve() for all the stores, with no extra room. */
bool tree_finish_indexes(struct tree *tree);

static inline struct store *tree_squares(const struct tree *tree, unsigned level)
{
    return &tree->levels[level].squares;
}

static inline struct store *tree_memos(const struct tree *tree, unsigned level)
{
    return &tree->levels[level].memos;
}

/* The level that one of those two is for. */
static inline unsigned tree_level_of(const struct tree *tree, const struct store *store)
{
    return (unsigned)((size_t)((const char *)store - (const char *)tree->levels) /
                      sizeof *tree->levels);
}

static inline struct node *tree_node(const struct tree *tree, unsigned level, node_id id)
{
    return (struct node *)tree_squares(tree, level)->items.data + id;
}

static inline struct quad tree_quad(const struct tree *tree, unsigned level, node_id id)
{
    return id ? tree_node(tree, level, id)->quad : (struct quad){{0}};
}

/* In a pattern's tree, `tree->planes` planes. */
static inline const struct leaf_plane *tree_leaf(const struct tree *tree, node_id id)
{
    return store_item(tree_squares(tree, tree->leaf_level), id);
}

/* The node of `level` with these quarters. Gives 0 and sets `exhausted` if out of memory. */
node_id tree_make_node(struct tree *tree, unsigned level, struct quad quad);

/* As tree_make_node(), from bytes that do not lie in this tree. */
node_id tree_make_leaf(struct tree *tree, const void *leaf);

/* The id of the memo, which is added if it is new. Fails as tree_make_node() does. */
node_id tree_make_memo(struct tree *tree, unsigned level, struct memo_key key);

static inline struct memo *tree_memo(const struct tree *tree, unsigned level, node_id id)
{
    return (struct memo *)tree_memos(tree, level)->items.data + id;
}

/* Clear `exhausted`. If it was set, give forest_explain_shortage(). */
hl_status tree_check(struct tree *tree);

/* For what is worth remembering only during one operation: a map's key for a square, not empty. */
static inline struct map_key tree_key(unsigned level, node_id id, uint64_t detail)
{
    return (struct map_key){(uint64_t)level << 32 | id, detail};
}

/* Put `value` in `map`, or set `exhausted`. Gives `value`. */
uint64_t tree_remember(struct tree *tree, struct map *map, struct map_key key, uint64_t value);

/* Whether the invariants hold, here and in store.h. For tests, since it reads everything. */
bool tree_verify(const struct tree *tree);

#endif
