/* What a store (see store.h) and its index are made of. */
#ifndef HL_TREE_ITEMS_H
#define HL_TREE_ITEMS_H

#include "base/arithmetic.h"
#include "tree/forest.h"

#include <stdalign.h>
#include <stdatomic.h>

typedef uint32_t node_id;

enum {
    STORE_ID_BITS = 30,
    STORE_MAX_QUERIES = 512, /* In one call. */
    STORE_MAX_KEYS = 128,
    STORE_ID_RANGES = 128,
};

/* Bit 0 is east and bit 1 is south. */
enum quadrant {
    NW,
    NE,
    SW,
    SE,
};

/* The four quarters of a square. Any other key of this size travels in one too. */
struct quad {
    node_id child[4];
};

/*
 * A small second index, for the quads with a child that was made since it opened. Most such keys
 * are new, and this shows it without a wait for memory. Closing it moves them to the index, all at
 * once.
 */
struct nursery {
    struct block buckets;
    uint64_t bias, mask; /* A pair of ids plus the bias has bits of the mask if one is young. */
    node_id first;       /* Of the items made since it opened. */
    uint32_t capacity;   /* The store's, when it is closed. */
};

struct store {
    struct block items;
    struct block index;
    uint32_t item_bytes, key_bytes;
    uint32_t buckets;
    uint32_t indexed;  /* Less than the count while a rebuilding is unfinished, and otherwise 0. */
    uint32_t capacity; /* Up to this count, neither the array nor the index needs attention. */
    _Atomic uint32_t count;
    struct nursery nursery; /* Its mask is 0 while it is closed. */
};

static inline uint32_t store_count(const struct store *store)
{
    return atomic_load_explicit(&store->count, memory_order_relaxed);
}

static inline void *store_item(const struct store *store, node_id id)
{
    return (char *)store->items.data + (size_t)id * store->item_bytes;
}

/*
 * The ids that one thread has set aside, while others add to the same stores. It starts as zero,
 * and must be zeroed again when any of them is collected or moves.
 */
struct id_ranges {
    struct id_range {
        struct store *store;
        node_id next, end;
    } of[STORE_ID_RANGES];
};

/* A key of the size of a quad, and the item that it has in a store. */
struct query {
    alignas(CACHE_LINE) struct quad key;
    struct store *store;
    void *item;
    node_id id;
    uint32_t tag; /* This and the next are the store's own. */
    struct bucket *home;
    union { /* The caller's. */
        uint32_t slot;
        node_id *destination;
    };
};

#endif
