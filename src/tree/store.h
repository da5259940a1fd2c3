/*
 * The store of one level: one item per distinct square, so equal squares have equal ids.
 *
 * Items lie in an array in order of creation, and a separate index finds them by hash. Id 0 is the
 * empty square, and is not in the index. Any other empty item is a gap left by a thread.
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

/*
 * A result word holds an id in its low bits and one of these marks in its top two. Without a mark
 * there is no result: the word is 0, or the stepper's note that one is on its way.
 */
#define RESULT_ID_MASK UINT32_C(0x3FFFFFFF)
#define RESULT_FRESH UINT32_C(0x40000000)         /* Not reused lately. */
#define RESULT_REUSED_BEFORE UINT32_C(0x80000000) /* Reused before the last collection. */
#define RESULT_REUSED UINT32_C(0xC0000000)        /* Reused since. */

static inline bool result_is_known(uint32_t word)
{
    return word > RESULT_ID_MASK;
}

struct node {
    struct quad quad;
    /* The centre, one level lower, after a quarter of the node's side in generations. */
    _Atomic uint32_t result;
};

enum {
    STORE_MAX_KEYS = 320, /* In one call of store_intern(). */
};

struct store {
    struct block items;
    struct block index;
    uint32_t item_bytes; /* That of a node, or of a leaf's planes. */
    uint32_t buckets;
    uint32_t capacity; /* Up to this count, neither the array nor the index needs attention. */
    _Atomic uint32_t count;
};

static inline uint32_t store_count(const struct store *store)
{
    return atomic_load_explicit(&store->count, memory_order_relaxed);
}

static inline struct node *store_nodes(const struct store *store)
{
    return store->items.data;
}

static inline void *store_item(const struct store *store, node_id id)
{
    return (char *)store->items.data + (size_t)id * store->item_bytes;
}

/* Start a store of nodes, or of leaves. False if out of memory. */
bool store_init(struct store *store, struct memory *memory, size_t item_bytes);
void store_destroy(struct store *store, struct memory *memory);

bool store_grow(struct store *store, struct memory *memory, size_t extra);

/* Make room for `extra` more items, which may move the array. False if out of memory or ids. */
static inline bool store_reserve(struct store *store, struct memory *memory, size_t extra)
{
    return store_count(store) + extra <= store->capacity || store_grow(store, memory, extra);
}

/*
 * Find or add `count` squares, for which room must have been reserved. `keys` are quads, or leaves.
 * With `shared`, other threads may do the same at the same time.
 */
void store_intern(struct store *store, const void *keys, size_t count, node_id *ids, bool shared);

/* As store_intern() for one key, on one thread. */
node_id store_intern_one(struct store *store, const void *key);

/* Give up the index, for use as one zeroed word per item, until store_restore(). */
uint32_t *store_borrow_index(struct store *store);

/* Keep the first `count` items, index them, and release all but room for about `extra` more. */
void store_restore(struct store *store, struct memory *memory, uint32_t count, size_t extra);

#endif
