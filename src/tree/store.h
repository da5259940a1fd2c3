/*
 * A store: one item for each distinct key, so equal keys have equal ids.
 *
 * Items lie in an array in order of creation, and a separate index finds them by hash. An item is
 * its key, and then up to 8 bytes that start as zero.
 *
 * Invariants, checked by store_verify():
 *   - Id 0 has the key that is all zero, and is not in the index.
 *   - Any other item with that key is a gap, left by a thread that took more ids than it used.
 *   - The index leads from every other key to its one item, once the nursery is closed.
 */
#ifndef HL_TREE_STORE_H
#define HL_TREE_STORE_H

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

/* `key_bytes` is a multiple of 8. False if out of memory. */
bool store_init(struct store *store, struct forest *forest, size_t key_bytes, size_t item_bytes);
void store_destroy(struct store *store, struct forest *forest);

bool store_grow(struct store *store, struct forest *forest, size_t extra);

/*
 * Make the store fit for use, with room for `extra` more items, which may move the array. If that
 * fails, forest_explain_shortage() says why.
 */
static inline bool store_reserve(struct store *store, struct forest *forest, size_t extra)
{
    return store_count(store) + extra <= store->capacity || store_grow(store, forest, extra);
}

/*
 * Open the nursery, if it is closed and the store is large. Its keys must be quads of `children`.
 * Only one thread may use the store then, and only by queries. It soon has no room, until the
 * nursery is closed, as store_grow() also does.
 */
void store_open_nursery(struct store *store, struct forest *forest, const struct store *children);

/* False if it was not open. */
bool store_close_nursery(struct store *store);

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

/*
 * Find or add the keys from `first` up to `end`, and give NULL. Or give a store that has no room:
 * the ids then mean nothing, and it is safe to try again. `shared` is NULL unless other threads are
 * at work too.
 */
struct store *store_answer(struct query *first, struct query *end, struct id_ranges *shared);

/* The same for up to STORE_MAX_KEYS keys of any size, in one store. */
struct store *store_intern(struct store *store, const void *keys, size_t count, node_id *ids,
                           struct id_ranges *shared);

/* Find or add one key, for which room has been reserved. */
node_id store_intern_one(struct store *store, const void *key);

/* Give up the index, for use as 2 bytes an item and 8 more. The first `count` bytes are zeroed. */
uint8_t *store_borrow_index(struct store *store);

/* Keep the first `count` items, and release all but room for about `extra` more. */
void store_truncate(struct store *store, struct forest *forest, uint32_t count, size_t extra);

bool store_verify(struct store *store);

#endif
