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

#include "tree/items.h"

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
